// Package jfrtest helps to test programs that read or write JFR recordings.
//
// To test a consumer, build its input from a string with [RecordText], or from
// structs with [Record] and [Commit]. To test a producer, read its output with
// [DeclaredEvents], or compare it with a recording of what it should hold by [Diff].
// Every function ends the test if it cannot do its job, so none returns an error.
//
// For large, realistic recordings with a known right answer, see package gcphase.
package jfrtest
