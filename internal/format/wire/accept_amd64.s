//go:build !purego

#include "textflag.h"

// func hasPopCount() bool
TEXT ·hasPopCount(SB), NOSPLIT, $0-1
	MOVL  $1, AX
	CPUID
	BTL   $23, CX
	SETCS ret+0(FP)
	RET

// TOPBITS ors the top bits of the 16 bytes at offset in the fields into R14.
#define TOPBITS(offset) \
	MOVOU    offset(R12), X0; \
	PMOVMSKB X0, R15;         \
	SHLQ     $offset, R15;    \
	ORQ      R15, R14

// This is acceptShapedGo step for step, with one instruction to gather the top bits of 16 bytes.
//
// func acceptShapedSSE(b *byte, p, limit int, shapes *[shapedIDs]shape, counts *tally) (next, lastSize int)
TEXT ·acceptShapedSSE(SB), NOSPLIT, $0-56
	MOVQ b+0(FP), DI
	MOVQ limit+16(FP), R8
	ADDQ DI, R8
	ADDQ p+8(FP), DI       // the record
	MOVQ shapes+24(FP), R9
	MOVQ counts+32(FP), R10
	XORL R11, R11          // lastSize
	JMP  test

	PCALIGN $64

record:
	MOVBLZX (DI), AX   // size
	MOVBLZX 1(DI), BX  // id
	LEAQ    2(DI), R12 // the fields
	TESTB   BL, BL
	JMI     wideID

framed:
	MOVBLZX (R9)(BX*1), DX // shape
	LEAQ    (DI)(AX*1), R13 // the end
	MOVQ    R12, CX
	SUBQ    R13, CX         // -length
	CMPQ    CX, $-64
	JCS     done

	MOVOU    (R12), X0
	PMOVMSKB X0, R14
	TOPBITS(16)
	CMPQ     CX, $-32
	JCC      gathered
	TOPBITS(32)
	TOPBITS(48)

gathered:
	MOVQ    R14, SI
	NOTQ    SI
	SHLQ    CX, SI  // stops
	POPCNTQ SI, R15 // found
	TESTB   DL, DL
	JMI     text
	CMPL    R15, DX
	JNE     done
	TESTQ   SI, SI
	JPL     done    // which is also the way out for shape 0

count:
	MOVQ AX, R11
	BTSQ $32, AX
	ADDQ AX, (R10)(BX*8)
	MOVQ R13, DI

test:
	CMPQ DI, R8
	JCS  record

done:
	SUBQ b+0(FP), DI
	MOVQ DI, next+40(FP)
	MOVQ R11, lastSize+48(FP)
	RET

wideID:
	INCQ R12
	CMPB 2(DI), $1
	JEQ  framed
	JMP  done

text:
	LEAQ (R15)(CX*1), R12 // found - length
	CMPQ R12, $-9
	JLE  longest

short:
	LEAQ -128(DX), CX
	SUBQ R15, CX       // -text
	LEAQ 64-1(CX), DX  // 63 - text
	CMPQ DX, $61
	JHI  done
	MOVWLZX (R13)(CX*1), R12
	MOVQ DX, CX
	NOTQ SI
	SHRQ CX, SI
	TESTQ SI, SI
	JNE  done
	SHLL $8, DX
	ADDL DX, R12
	CMPL R12, $(3+61*256) // StringUTF8, then text - 2
	JEQ  count
	JMP  done

longest:
	SHLQ CX, R14

#define RUN(n) MOVQ R14, R12; SHRQ $n, R12; ANDQ R12, R14
	RUN(1)
	RUN(2)
	RUN(4)
	RUN(1)
	JEQ short
	JMP done
