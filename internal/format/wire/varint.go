package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Overrun is the position returned by a read that fails. It lies beyond any
// buffer, so every later read fails too and one check at the end suffices.
const Overrun = math.MaxInt / 2

// MaxVarintLen is the length of the longest varint.
// Unlike in LEB128, the ninth byte carries a full eight bits.
const MaxVarintLen = 9

const continuationBits = 0x8080808080808080

// Varint decodes the varint at b[p:] and returns it with the position after it.
func Varint(b []byte, p int) (uint64, int) {
	if p+MaxVarintLen > len(b) {
		return varintNearEnd(b, p)
	}
	word := binary.LittleEndian.Uint64(b[p:])
	v, n := wordVarint(word)
	if n == MaxVarintLen {
		v |= uint64(b[p+8]) << 56
	}
	return v, p + n
}

// smallVarint is [Varint] for a number that is most likely below 2^14.
func smallVarint(b []byte, p int) (uint64, int) {
	if p+1 < len(b) {
		low, high := uint64(b[p]), uint64(b[p+1])
		if more := low >> 7; high&low < 0x80 {
			return low&0x7f | (high<<7)*more, p + 1 + int(more)
		}
	}
	return Varint(b, p)
}

// wordVarint decodes the varint that begins the little-endian word, without a
// branch, and returns it with its length. If that is MaxVarintLen, v lacks its top byte.
func wordVarint(word uint64) (v uint64, n int) {
	stops := ^word & continuationBits
	return pack(word & (stops ^ (stops - 1))), WordVarintLen(word)
}

// WordVarintLen returns the length of the varint that begins the little-endian word.
//
// It multiplies to add up a bit for each byte before the last, since on AMD's processors that is quicker than counting zeros.
func WordVarintLen(word uint64) int {
	const ones = 0x0101010101010101
	full := word | 0x7f*ones
	return int((full&^(full+1))>>7&ones*ones>>56) + 1
}

// pack joins the low seven bits of each byte of word.
func pack(word uint64) uint64 {
	word = word&0x007f007f007f007f | word&0x7f007f007f007f00>>1
	word = word&0x00003fff00003fff | word&0x3fff00003fff0000>>2
	return word&0x000000000fffffff | word&0x0fffffff00000000>>4
}

func varintNearEnd(b []byte, p int) (uint64, int) {
	var v uint64
	for shift := 0; p < len(b); shift += 7 {
		v |= uint64(b[p]&0x7f) << shift
		if b[p] < 0x80 {
			return v, p + 1
		}
		p++
	}
	return 0, Overrun
}

// ReadVarints decodes the varint at each of the positions into values, and advances the position.
func ReadVarints(b []byte, positions []int, values []uint64) {
	values = values[:len(positions)]
	for i := 0; i < len(positions); i++ {
		// Most columns hold varints of at most four bytes, which this first loop decodes in half the instructions.
		// Neither inner loop makes a call, so their variables stay in registers.
		for ; i < len(positions) && positions[i]+4 <= len(b); i++ {
			p := positions[i]
			word := binary.LittleEndian.Uint32(b[p : p+4])
			stops := ^word & 0x80808080
			if stops == 0 {
				break
			}
			own := stops ^ (stops - 1)
			word &= own
			word = word&0x007f007f | word&0x7f007f00>>1
			values[i] = uint64(word&0x3fff | word>>16<<14)
			positions[i] = p + int(own&0x01010101*0x01010101>>24) // see WordVarintLen
		}
		for ; i < len(positions) && positions[i]+MaxVarintLen <= len(b); i++ {
			p := positions[i]
			v, n := wordVarint(binary.LittleEndian.Uint64(b[p : p+8]))
			if n == MaxVarintLen {
				v |= uint64(b[p+8]) << 56
			}
			values[i], positions[i] = v, p+n
		}
		if i < len(positions) {
			values[i], positions[i] = Varint(b, positions[i])
		}
	}
}

// SkipVarints returns the position after n varints at b[p:].
func SkipVarints(b []byte, p, n int) int {
	for n >= blockBytes/2 && p+blockBytes <= len(b) {
		stops := blockStops((*block)(b[p:]))
		found := bits.OnesCount32(stops)
		if found > n || hasLongest(uint64(stops)|math.MaxUint32<<blockBytes) {
			break
		}
		p += bits.Len32(stops)
		n -= found
	}
	for n > 0 {
		if p+MaxVarintLen > len(b) {
			if _, p = varintNearEnd(b, p); p == Overrun {
				break
			}
			n--
			continue
		}
		stops := ^binary.LittleEndian.Uint64(b[p:]) & continuationBits
		found := bits.OnesCount64(stops)
		switch {
		case found == 0:
			p += MaxVarintLen
			n--
		case found <= n:
			p += bits.Len64(stops) >> 3
			n -= found
		default:
			for ; n > 1; n-- {
				stops &= stops - 1
			}
			return p + bits.TrailingZeros64(stops)>>3 + 1
		}
	}
	return p
}

// A block is the stretch in which varints are counted at once.
type block = [blockBytes]byte

const blockBytes = 32

// blockStops returns a bit for each byte of b that has no continuation bit.
func blockStops(b *block) uint32 {
	return ^(topBits(b[:]) | topBits(b[8:])<<8 | topBits(b[16:])<<16 | topBits(b[24:])<<24)
}

// topBits gathers the top bit of each of the first eight bytes of b.
func topBits(b []byte) uint32 {
	return uint32(binary.LittleEndian.Uint64(b) & continuationBits * 0x0002040810204081 >> 56)
}

// hasLongest reports whether nine bytes in a row have their top bit set. The ninth byte
// ends a varint whatever its top bit, so counting the bits of stops would miss that varint.
func hasLongest(stops uint64) bool {
	run := ^stops
	run &= run >> 1
	run &= run >> 2
	run &= run >> 4
	return run&(run>>1) != 0
}

// AppendVarint appends the shortest encoding of v to b.
func AppendVarint(b []byte, v uint64) []byte {
	for n := 1; v >= 0x80 && n < MaxVarintLen; n++ {
		b = append(b, byte(v)|0x80)
		v >>= 7
	}
	return append(b, byte(v))
}

// VarintLen returns the length of the shortest encoding of v.
func VarintLen(v uint64) int {
	return min((bits.Len64(v|1)+6)/7, MaxVarintLen)
}
