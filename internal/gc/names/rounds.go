package names

// ScanAndCopy names the total of the phases for which [InScanAndCopy] is true.
const ScanAndCopy = "Scan and copy"

// InScanAndCopy reports whether an outermost phase counts towards [ScanAndCopy]:
// it copies objects, in the main or an optional round. The round is a timeline.Round.
func InScanAndCopy[Round ~uint8](phase string, round Round) bool {
	return EvacuationStep(phase, round).Copies()
}

// EvacuationStep is [StepOf] for the main and optional rounds. It returns NoStep
// for the round that keeps referents alive, whose time belongs to reference processing.
func EvacuationStep[Round ~uint8](phase string, round Round) Step {
	const optional = 1 // timeline.Optional; that package imports this one
	if round > optional {
		return NoStep
	}
	return StepOf(phase)
}
