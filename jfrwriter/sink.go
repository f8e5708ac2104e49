package jfrwriter

import (
	"io"
	"os"
)

// A sink is the destination of a recording.
type sink struct {
	out      io.Writer
	file     *os.File // out, if the writer opened it
	size     int64    // of the whole chunks written
	unsynced bool
}

func (s *sink) write(chunk []byte) error {
	n, err := s.out.Write(chunk)
	if err == nil && n < len(chunk) {
		err = io.ErrShortWrite
	}
	if err != nil {
		if s.file != nil {
			// The JDK refuses a whole file for one cut chunk. If this fails too, the first error says more.
			_ = s.file.Truncate(s.size)
		}
		return err
	}
	s.size += int64(n)
	s.unsynced = true
	return nil
}

// flush empties the buffer of a destination such as a bufio.Writer or a compressor.
func (s *sink) flush() error {
	if f, ok := s.out.(interface{ Flush() error }); ok {
		return f.Flush()
	}
	return nil
}

// sync takes what has been written to stable storage, as far as the destination can.
func (s *sink) sync() error {
	if !s.unsynced {
		return nil
	}
	s.unsynced = false
	if err := s.flush(); err != nil {
		return err
	}
	if f, ok := s.out.(interface{ Stat() (os.FileInfo, error) }); ok {
		if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
			return err // pipes and terminals refuse to sync
		}
	}
	if f, ok := s.out.(interface{ Sync() error }); ok {
		return f.Sync()
	}
	return nil
}

func (s *sink) close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
