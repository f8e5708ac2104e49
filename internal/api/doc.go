// Package api holds the listings of the exported names, the flags and the JSON keys,
// and the tests that keep the listings equal to the code. After changing any of those, run
//
//	go test ./internal/api -update
//
// A line is permanent once a release has it: .ci/run fails if a line of the last
// release is missing. Lines added since then may still change or go.
package api
