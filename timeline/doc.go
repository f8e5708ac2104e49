// Package timeline describes garbage collections: their pauses, and what each
// worker thread did in them. Package jfrreader reads these from a recording.
//
// A [Collection] holds everything under one gcId. Each of its pauses has
// [Span] values, one for each jdk.GCPhaseParallel event, already nested and
// sorted into evacuation rounds. [Pause.Phases] sums them as the GC log does,
// and [Pause.Diagnose] says why the pause took as long as it did.
// A [Stop] is any time in which the application could not run, of which a pause may be a small part.
// A [Profile] condenses a run, and [Compare] says whether runs differ.
//
// Adding up spans by name misleads in several ways:
//
//   - Spans nest. Only those of depth 0 add up to a worker's time.
//   - A G1 worker copies objects while it scans, so ExtRootScan, ScanHR and
//     CodeRoots hold time that the GC log counts as Object Copy. Only their
//     total with ObjCopy agrees with the log.
//   - ObjCopy and Termination recur in later rounds; see [Round].
//   - A worker number is a slot in one task, not a thread.
//   - Termination is waiting, summed over workers. The worker that holds up a
//     pause has the least of it.
//   - Spans do not cover the pause, and their times include being descheduled.
//
// Phase names are data: one that this package does not know is nested and
// summed like any other.
package timeline
