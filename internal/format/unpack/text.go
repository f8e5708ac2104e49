package unpack

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// ErrRecording is the error of [Text] for a recording.
var ErrRecording = errors.New("it is a JFR recording, not text")

// Text peels the compression off a stream that should hold text, and refuses one that is plainly something else.
func Text(r io.Reader) (io.Reader, error) {
	for depth := 0; ; depth++ {
		buffered := bufio.NewReaderSize(r, 64<<10)
		head, err := buffered.Peek(sniffBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		switch f, known := byMagic(head); {
		case !known || f.what == "text":
			return buffered, nil
		case f.recording:
			return nil, ErrRecording
		case f.decompress == nil:
			return nil, fmt.Errorf("it is not text: it seems to be %s", f.what)
		case depth == maxDepth:
			return nil, errTooDeep
		default:
			if r, err = f.decompress(buffered); err != nil {
				return nil, err
			}
		}
	}
}
