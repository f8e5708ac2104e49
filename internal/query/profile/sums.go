package profile

// sums adds up the weights of samples with the same stack and labels.
type sums struct {
	samples []Sample // in the order of their first events

	// The indexes of the samples, plus 1. Most stacks have one sample, which then costs no hashing.
	first []uint32 // by stack
	later map[sampleKey]uint32

	most   int  // samples with labels of their own
	pooled bool // some labels have given way to [otherLabel]
}

type sampleKey struct {
	stack uint32
	Labels
}

func (s *sums) add(sample Sample) {
	known := s.find(sample)
	// Every thread times every stack can be far more samples than any tool can show.
	if known == nil && len(s.samples) >= s.most {
		sample.Labels = sample.pool()
		known = s.find(sample)
	}
	if known != nil {
		known.Weight = known.Plus(sample.Weight)
		return
	}
	s.samples = append(s.samples, sample)
	s.pooled = s.pooled || sample.Thread == other || sample.Class == other || sample.State == other
	for int(sample.Stack) >= len(s.first) {
		s.first = append(s.first, 0)
	}
	if s.first[sample.Stack] == 0 {
		s.first[sample.Stack] = uint32(len(s.samples))
		return
	}
	if s.later == nil {
		s.later = make(map[sampleKey]uint32)
	}
	s.later[sampleKey{sample.Stack, sample.Labels}] = uint32(len(s.samples))
}

// find returns the sample with the same stack and labels, or nil.
func (s *sums) find(like Sample) *Sample {
	if int(like.Stack) >= len(s.first) || s.first[like.Stack] == 0 {
		return nil
	}
	if first := &s.samples[s.first[like.Stack]-1]; first.Labels == like.Labels {
		return first
	}
	if n := s.later[sampleKey{like.Stack, like.Labels}]; n > 0 {
		return &s.samples[n-1]
	}
	return nil
}
