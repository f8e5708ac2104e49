package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// This file has the verdicts on scanning and copying.

func (v *Verdict) serialCopy(p *timeline.Pause) {
	if v.Culprit.Time >= v.Evacuation/5*3 && v.Culprit.Time >= v.Work/3*2 {
		v.Sentence = fmt.Sprintf("Worker %d scanned and copied for %s, while %s waited (%s of Termination in all).",
			v.Culprit.Worker, display.PartOf(v.Culprit.Time, p.Duration), others(v.Workers-1), display.Duration(v.Waiting))
	} else {
		v.Sentence = fmt.Sprintf("The copying did not spread: for %s of evacuation, on average %.1f of %d workers had work, and they waited %s in all in Termination.",
			display.Duration(v.Evacuation), v.busyWorkers(), v.Workers, display.Duration(v.Waiting))
	}
	v.Sentence += survivors(p.Survivors)
	v.Advice = "Look for a long chain of young objects, such as a linked list or queue, which only one worker at a time can follow; " +
		"more GC threads will not help. On a busy host, a worker that lost its CPU looks the same."
}

func (v *Verdict) scanAndCopy(jvm setup, p *timeline.Pause) {
	switch {
	case p.Survivors == nil && v.Workers == 0 && p.Kind != timeline.Young:
		v.Sentence = "The collector went through live objects for " + display.PartOf(v.Time, p.Duration) + v.longestStep() + "."
		v.Advice = "The pause grows with what concurrent marking left for it to visit. Look for a long chain of objects, or many references overwritten while marking."
		return
	case v.Workers == 0 && v.Culprit.Phase != "":
		v.Sentence = fmt.Sprintf("The step %q, which copies what survives, took %s.", v.Culprit.Phase, display.PartOf(v.Culprit.Time, p.Duration))
	case v.Workers == 0:
		v.Sentence = "No event times the copying, but there was enough of it to fill the pause."
	case v.Workers == 1:
		v.Sentence = fmt.Sprintf("The only worker scanned and copied for %s.", display.PartOf(v.Work, p.Duration))
	default:
		v.Sentence = fmt.Sprintf("There was much to scan and copy: it took %s, in which on average %.1f of %d workers were busy (%s of work between them).",
			display.PartOf(min(v.Evacuation, p.Duration), p.Duration), v.busyWorkers(), v.Workers, display.Duration(v.Work))
	}
	v.Sentence += survivors(p.Survivors)
	switch s := p.Survivors; {
	case s == nil || s.Copied < 0:
		v.Advice = "The pause grows with what survives, and with the old objects that point to young ones. " + jvm.logAdvice()
	case copiedLittle(s, max(v.Work, v.Time)):
		v.Advice = "So little was copied that the time went to scanning. Look for large old arrays or tables whose references are often overwritten."
	case s.Promoted > s.Copied/2:
		v.Advice = "The pause grows with what survives, and most of that is promoted. If it dies soon after, a larger young generation lets it die young."
	default:
		v.Advice = "The pause grows with what survives. Keep fewer objects alive across pauses; if they live long anyway, a lower " +
			jvm.option("MaxTenuringThreshold") + " has them copied less often."
	}
	if v.Workers == 1 && jvm.Processors != 1 {
		v.Advice += " If CPUs are free, raise " + jvm.option("ParallelGCThreads") + "."
	}
}

func (v *Verdict) rootScan(jvm setup, p *timeline.Pause) {
	// In an evacuation round a worker copies what it finds as it goes, and no event says for how long.
	mayCopy, work := v.Workers > 0 && !copiedLittle(p.Survivors, v.Time), "scanning roots"
	if mayCopy {
		work += " and copying what they reach"
	}
	switch {
	case v.Culprit.Worker < 0:
		v.Sentence = "Scanning roots took " + display.PartOf(v.Time, p.Duration) + v.longestStep() + "."
	case v.Culprit.Time < v.Time/2:
		v.Sentence = fmt.Sprintf("Workers spent %s %s; the longest scan was %s of %s by worker %d.",
			display.PartOf(v.Time, p.Duration), work, display.Duration(v.Culprit.Time), v.Culprit.Phase, v.Culprit.Worker)
	default:
		v.Sentence = fmt.Sprintf("Worker %d spent %s in %s, %s.", v.Culprit.Worker, display.PartOf(v.Culprit.Time, p.Duration), v.Culprit.Phase, work)
	}
	if s := p.Survivors; s != nil && s.Copied >= 0 {
		v.Sentence += " The whole pause copied " + display.Size(s.Copied) + "."
	}
	holders, many := "these roots", "a large group of roots in the pause's table"
	switch phase := v.Culprit.Phase; {
	case phase == "ThreadRoots", phase == "DU: Thread Roots":
		holders, many = "local variables", "very deep stacks or very many threads"+census(jvm.Threads)
	case names.HoldsStaticFields(phase):
		holders, many = "static fields", "very many classes"+census(jvm.Classes)+" or class loaders"
	case phase == "JNI Global", phase == "JNIRoots":
		holders, many = "JNI global references", "leaked JNI global references (jcmd PID Thread.print ends with their count)"
	}
	v.Advice = "Look for " + many + "."
	if mayCopy {
		v.Advice = "Look for many young objects reached from " + holders + ", or else for " + many + ". " +
			"Events do not time the copying apart from the scan; " + jvm.logOption() + " does."
	}
}

func (v *Verdict) codeRoots(p *timeline.Pause) {
	v.Sentence = fmt.Sprintf("Worker %d spent %s in %s, scanning the code roots: compiled methods that point into the collected regions.",
		v.Culprit.Worker, display.PartOf(v.Culprit.Time, p.Duration), v.Culprit.Phase)
	v.Advice = "Look for very many compiled methods that share a few young constants, as generated code, method handles and lambdas do."
}

// copiedLittle reports whether copying the survivors would take no more than a small part of the given work.
func copiedLittle(s *timeline.Survivors, work time.Duration) bool {
	const littleFor = 40 * time.Millisecond // a MiB; four times what the slowest copying takes
	return s != nil && s.Copied >= 0 && float64(s.Copied)/(1<<20)*float64(littleFor) < float64(work)
}

// survivors says what a pause copied, in sentences with a space before each.
func survivors(s *timeline.Survivors) (text string) {
	switch {
	case s == nil:
		return ""
	case s.Copied >= 0 && s.Promoted > 0:
		text = fmt.Sprintf(" It copied %s, and promoted %s of that.", display.Size(s.Copied), display.Size(min(s.Promoted, s.Copied)))
	case s.Copied >= 0:
		text = " It copied " + display.Size(s.Copied) + "."
	case s.Promoted > 0:
		text = " It promoted " + display.Size(s.Promoted) + "."
	}
	if len(s.Ages) == 0 {
		return text
	}
	var ages []string
	for i, largest := 0, slices.Max(s.Ages); i < len(s.Ages); i++ {
		if s.Ages[i] > largest/10 {
			ages = append(ages, fmt.Sprintf("%s at age %d", display.Size(s.Ages[i]), i+1))
		}
	}
	const mostAges = 4
	if len(ages) > mostAges {
		ages = slices.Concat(ages[:mostAges-2], []string{"more up to " + ages[len(ages)-1]})
	}
	return text + " What stayed young was mostly " + display.Enumerate(ages) + "."
}

func (v *Verdict) busyWorkers() float64 { return min(ratio(v.Work, v.Evacuation), float64(v.Workers)) }

func others(n int) string {
	if n == 1 {
		return "the other"
	}
	return fmt.Sprintf("the other %d", n)
}
