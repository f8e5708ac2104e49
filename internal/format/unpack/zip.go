package unpack

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/klauspost/compress/zip"

	"github.com/jfrkit/jfrkit/internal/base/spool"
)

const (
	zipEntryMagic = "PK\x03\x04"
	zipEndMagic   = "PK\x05\x06"

	zipEncrypted = 1 << 0
)

var errEncrypted = errors.New("it is encrypted; extract it first")

func zipMembers(name string, raw, r io.Reader, size int64) (l layer, err error) {
	var cut error // set if the stream that holds the archive broke off
	at, ok := raw.(io.ReaderAt)
	if !ok || size < 0 {
		// A zip file's directory is at its end, so a stream has to be copied to a file first.
		f, err := spool.New()
		if err != nil {
			return l, err
		}
		at, l.close = f, f.Close
		size, cut = io.Copy(f, r)
		if _, ok := errors.AsType[*fs.PathError](cut); ok {
			return l, errors.Join(cut, l.close())
		}
	}
	files, end := zipFiles(at, size)
	var members []member
	for _, f := range files {
		if f.Mode()&(fs.ModeDir|fs.ModeSymlink) == 0 {
			members = append(members, archived(name, f.Name, func() (io.Reader, int64, error) {
				if f.Flags&zipEncrypted != 0 {
					return nil, 0, errEncrypted
				}
				content, err := f.Open()
				return content, -1, err
			}))
		}
	}
	listed, unlisted := list(members), zipRemains(name, io.NewSectionReader(at, end, size-end))
	l.next = func() (member, error) {
		m, err := listed()
		if err != nil && end < size {
			m, err = unlisted()
		}
		if err != nil && cut != nil {
			err = cut
		}
		return m, err
	}
	return l, nil
}

// zipFiles lists the files of one archive, or of several that were joined with cat, and returns where
// the last archive ends. It returns nothing if bytes before that point belong to no archive's directory.
func zipFiles(at io.ReaderAt, size int64) (files []*zip.File, end int64) {
	const localHeader = 30 + 1<<10 // without the name, and with generous extra fields
	var archives [][]*zip.File
	for limit := size; limit > 0; {
		archive, _ := zip.NewReader(at, limit)
		if archive == nil {
			return nil, 0
		} else if limit == size {
			end = endOf(at, size, archive)
		}
		archives = append(archives, archive.File)
		if len(archive.File) == 0 {
			break
		}
		first := limit
		for _, f := range archive.File {
			if offset, err := f.DataOffset(); err == nil {
				first = min(first, offset-int64(len(f.Name)))
			}
		}
		if earlier, _ := zip.NewReader(at, first); first >= limit || earlier == nil && first <= localHeader {
			break
		}
		limit = first
	}
	slices.Reverse(archives)
	return slices.Concat(archives...), end
}

// endOf returns where an archive ends. That can be before size, since package zip accepts up to 65 KiB of trailing bytes.
func endOf(at io.ReaderAt, size int64, archive *zip.Reader) int64 {
	const endRecord, searched = 22, 65 << 10
	from := max(size-searched, 0)
	tail, _ := io.ReadAll(io.NewSectionReader(at, from, size-from))
	end := min(bytes.LastIndex(tail, []byte(zipEndMagic))+endRecord+len(archive.Comment), len(tail))
	if padding := len(bytes.Trim(tail[end:], "\x00\r\n")) == 0; padding {
		return size
	}
	return from + int64(end)
}
