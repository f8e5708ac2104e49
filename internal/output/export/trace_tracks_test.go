package export

import (
	"testing"
	"time"
)

func TestTracksForgetOldChunks(t *testing.T) {
	busy := &track{lanes: make([]lane, 1)}
	x := eventTracks{byOwner: map[owner]*track{{}: busy}, used: []*track{busy}}
	for i := range int64(keptTracks) {
		x.byOwner[owner{javaID: i + 1}] = &track{chunk: -1}
		busy.place(stretch{start: time.Duration(2 * i), end: time.Duration(2*i + 1)})
	}
	x.endChunk()
	if len(x.byOwner) != 1 || x.byOwner[owner{}] != busy || len(busy.lanes[0].taken) != keptStretches {
		t.Errorf("kept %d tracks, and %d stretches", len(x.byOwner), len(busy.lanes[0].taken))
	}
}
