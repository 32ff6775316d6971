package stats

// Count is 1 for true and 0 for false.
func Count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Share counts hits among tries.
type Share struct{ Hits, Tries int }

// Add counts one try, if it was made.
func (s *Share) Add(tried, hit bool) {
	s.Tries += Count(tried)
	s.Hits += Count(tried && hit)
}

// Merge adds another share's counts.
func (s *Share) Merge(other Share) {
	s.Hits += other.Hits
	s.Tries += other.Tries
}

// Value is NaN when there was no try.
func (s Share) Value() float64 { return float64(s.Hits) / float64(s.Tries) }

// Rate has the Wilson interval, and is nil when there was no try.
func (s Share) Rate() *Rate { return Wilson(s.Hits, s.Tries) }

// Clustered is a share whose tries come in clusters, such as the repeats of one item.
type Clustered struct {
	Share
	clusters, independent              int
	hitsSquared, product, triesSquared float64
}

// Add counts a cluster, whose tries are worth at most so many independent ones.
func (c *Clustered) Add(cluster Share, independent int) {
	if cluster.Tries == 0 {
		return
	}
	hits, tries := float64(cluster.Hits), float64(cluster.Tries)
	c.Merge(cluster)
	c.clusters++
	c.independent += independent
	c.hitsSquared += hits * hits
	c.product += hits * tries
	c.triesSquared += tries * tries
}

// size is the number of independent tries that would be as precise.
func (c *Clustered) size() float64 {
	n, p := float64(c.Tries), c.Value()
	size := float64(c.independent)
	switch {
	case c.clusters == 1 || c.clusters == c.Tries:
		return size
	case c.Hits == 0 || c.Hits == c.Tries: // nothing shows that a cluster's tries can differ
		return min(size, n*n/c.triesSquared)
	}
	variance := (c.hitsSquared - 2*p*c.product + p*p*c.triesSquared) / (n * n)
	return min(size, p*(1-p)/max(variance, 1e-300))
}

// Rate has the Wilson interval at the effective size, and is nil when there was no try.
func (c *Clustered) Rate() *Rate {
	if c.Tries == 0 {
		return nil
	}
	return wilson(c.Hits, c.Tries, c.size())
}
