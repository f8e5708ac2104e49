package parquet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A packer encodes and compresses pages.
type packer struct {
	err error // the first

	zstd         *zstd.Encoder
	hybrid       hybrid
	page, packed []byte
	deltas       []byte
	integers     []int64
	indexes      []uint32
}

func newPacker() *packer {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true))
	if err != nil {
		panic(err) // the options are valid
	}
	return &packer{zstd: z}
}

// A chunk is the finished pages of a column.
type chunk struct {
	pages           [][]byte
	numbers         dictionary[uint64]
	plain           bool // its numbers have proved too many for a dictionary
	values, nulls   int64
	unpackedBytes   int64
	lowest, highest uint64 // by [column.order]
	encodings       uint16 // a set of format.Encoding
}

// order maps a number to one that sorts the same without a sign, and back.
func (c *column) order(bits uint64) uint64 {
	if c.kind == table.Uint {
		return bits
	}
	return bits ^ 1<<63
}

// pack adds p to the chunk of c, in version 1, which every engine reads. It returns the bytes that the chunk has gained.
func (k *packer) pack(c *column, p *page) int {
	b, before, numbers := k.page[:0], c.values, len(c.numbers.values)
	if c.list {
		k.beginLevels(b, 1)
		for _, n := range p.lengths {
			k.hybrid.add(0, 1)
			k.hybrid.add(min(n-1, 1), int(n-1))
		}
		b = k.endLevels(0)
		k.beginLevels(b, 2)
	} else {
		k.beginLevels(b, 1)
	}
	values := k.dropNulls(c, p.runs)
	b = k.endLevels(len(b))

	encoding := format.Plain
	switch {
	case len(values) == 0:
	case c.kind == table.Text:
		k.hybrid.begin(append(b, byte(p.textWidth)), p.textWidth)
		for _, r := range values {
			k.hybrid.add(uint32(r.bits), int(r.n))
		}
		b, encoding = k.hybrid.end(), format.RLEDictionary
	case c.kind == table.Bool:
		b = appendBools(b, values)
	case c.rising:
		b, encoding = k.appendDeltas(b, values), format.DeltaBinaryPacked
	case !c.plain && k.indexNumbers(c, values):
		k.hybrid.begin(append(b, byte(c.numbers.width())), c.numbers.width())
		for i, r := range values {
			k.hybrid.add(k.indexes[i], int(r.n))
		}
		b, encoding = k.hybrid.end(), format.RLEDictionary
	default:
		for _, r := range values {
			for range r.n {
				b = binary.LittleEndian.AppendUint64(b, r.bits)
			}
		}
	}
	c.encodings |= 1<<encoding | 1<<format.RLE
	k.page, k.packed = b, k.zstd.EncodeAll(b, k.packed[:0])
	header := k.header(c, len(b), k.packed, &format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
		NumValues: int32(c.values - before), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
	})})
	c.pages = append(c.pages, slices.Concat(header, k.packed))
	return len(header) + len(k.packed) + entryBytes*(len(c.numbers.values)-numbers)
}

// beginLevels leaves room for the length of the levels, which endLevels stores at the given position.
func (k *packer) beginLevels(dst []byte, width int) { k.hybrid.begin(append(dst, 0, 0, 0, 0), width) }

func (k *packer) endLevels(at int) []byte {
	b := k.hybrid.end()
	binary.LittleEndian.PutUint32(b[at:], uint32(len(b)-at-4))
	return b
}

// dropNulls encodes the definition levels of the page, adds it to the statistics, and returns the runs that have a value.
func (k *packer) dropNulls(c *column, runs []run) []run {
	if c.values == c.nulls {
		c.lowest, c.highest = ^uint64(0), 0
	}
	values, full := runs[:0], c.fullLevel()
	lowest, highest, sign, all, nulls := c.lowest, c.highest, c.order(0), c.values, c.nulls
	for _, r := range runs {
		k.hybrid.add(uint32(r.level), int(r.n))
		if all += int64(r.n); r.level != full {
			nulls += int64(r.n)
			continue
		}
		lowest, highest = min(lowest, r.bits^sign), max(highest, r.bits^sign)
		values = append(values, r)
	}
	c.lowest, c.highest, c.values, c.nulls = lowest, highest, all, nulls
	return values
}

func appendBools(dst []byte, values []run) []byte {
	i := 0
	for _, r := range values {
		for range r.n {
			if i%8 == 0 {
				dst = append(dst, 0)
			}
			dst[len(dst)-1] |= byte(r.bits&1) << (i % 8)
			i++
		}
	}
	return dst
}

func (k *packer) appendDeltas(dst []byte, values []run) []byte {
	all := k.integers[:0]
	for _, r := range values {
		for range r.n {
			all = append(all, int64(r.bits))
		}
	}
	deltas, err := new(delta.BinaryPackedEncoding).EncodeInt64(k.deltas[:0], all)
	k.integers, k.deltas, k.err = all, deltas, cmp.Or(k.err, err)
	return append(dst, deltas...)
}

// indexNumbers sets k.indexes for the values, unless they repeat too little to be worth a dictionary.
// From then on the column's pages are plain, as Parquet demands.
func (k *packer) indexNumbers(c *column, values []run) bool {
	const mostNumbers = 1 << 13
	d, known := &c.numbers, len(c.numbers.values)
	most := int(min((c.values-c.nulls)/4, mostNumbers))
	indexes := k.indexes[:0]
	for i := 0; i < len(values) && len(d.values) <= most; i++ {
		indexes = append(indexes, d.index(values[i].bits, values[i].bits))
	}
	if k.indexes, c.plain = indexes, len(d.values) > most; c.plain {
		*d = dictionary[uint64]{values: slices.Clone(d.values[:known])}
	}
	return !c.plain
}

// dictionaryPage returns the header and the content of that page, or nothing if c has no dictionary.
// The content is compressed piece by piece, so that long strings are not in memory twice.
func (k *packer) dictionaryPage(c *column) [][]byte {
	n, size := len(c.texts.values)+len(c.numbers.values), 8*len(c.numbers.values)
	if n == 0 {
		return nil
	}
	for _, text := range c.texts.values {
		size += 4 + len(text)
	}
	var packed bytes.Buffer
	k.zstd.ResetContentSize(&packed, int64(size))
	w := bufio.NewWriterSize(k.zstd, min(size, 64<<10))
	// Flush reports any error of these writes.
	for _, text := range c.texts.values {
		_, _ = w.Write(binary.LittleEndian.AppendUint32(w.AvailableBuffer(), uint32(len(text))))
		_, _ = w.WriteString(text)
	}
	for _, bits := range c.numbers.values {
		_, _ = w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), bits))
	}
	k.err = cmp.Or(k.err, w.Flush(), k.zstd.Close())
	c.encodings |= 1 << format.Plain
	return [][]byte{k.header(c, size, packed.Bytes(), &format.PageHeader{
		Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(n), Encoding: format.Plain}),
	}), packed.Bytes()}
}

// header completes and encodes the header of a page of c that had the given size before it was packed.
func (k *packer) header(c *column, size int, packed []byte, h *format.PageHeader) []byte {
	h.UncompressedPageSize, h.CompressedPageSize, h.CRC = int32(size), int32(len(packed)), int32(crc32.ChecksumIEEE(packed))
	b := k.marshal(h)
	c.unpackedBytes += int64(len(b) + size)
	return b
}

func (k *packer) marshal(v any) []byte {
	b, err := thrift.Marshal(new(thrift.CompactProtocol), v)
	k.err = cmp.Or(k.err, err)
	return b
}
