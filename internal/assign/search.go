package assign

import "slices"

// kind is a set of equal rows.
type kind struct {
	edges   []edge
	waiting int
	price   int64
	won     []*holding

	// A search reaches a kind through a holding that it could give up.
	reached  bool
	distance int64
	through  *holding
}

// pool is a set of columns that cost every row the same.
type pool struct {
	price    int64
	distance int64
	// from is nil until a search reaches the pool.
	from *kind

	free     int
	holdings []*holding
	columns  []int
}

type edge struct {
	pool *pool
	cost int64
}

// holding is how many of a pool's columns one kind has.
type holding struct {
	kind  *kind
	pool  *pool
	count int
}

// search is the Hungarian method by shortest augmenting paths, on a network
// with capacities. Prices keep the reduced cost of every edge from going
// negative, so each path is found as in Dijkstra's algorithm, in kinds × pools
// steps at worst.
type search struct {
	kinds []*kind
	pools []*pool
	// nearest is scratch space for advance.
	nearest []*pool
}

// place finds columns for at least one more row of a kind, moving others along
// the cheapest path.
func (s *search) place(start *kind) {
	s.reach(start, nil, 0)
	end := s.advance()
	for end == nil {
		end = s.advance()
	}
	shift(start, end)
	for _, k := range s.kinds {
		k.price, k.reached = k.price+end.distance-k.distance, false
	}
	for _, p := range s.pools {
		p.price, p.from = p.price-max(0, end.distance-p.distance), nil
	}
	s.kinds, s.pools = s.kinds[:0], s.pools[:0]
}

func (s *search) reach(k *kind, through *holding, distance int64) {
	k.reached, k.through, k.distance = true, through, distance
	s.kinds = append(s.kinds, k)
	distance -= k.price
	for _, e := range k.edges {
		p := e.pool
		d := distance + e.cost - p.price
		if p.from == nil {
			s.pools = append(s.pools, p)
		} else if d >= p.distance {
			continue
		}
		p.distance, p.from = d, k
	}
}

// advance looks at the closest pools that lead anywhere new. It returns the
// first with a free column, or else reaches all who hold them. Ties are the rule
// where a cost is what a column has less what a row needs.
func (s *search) advance() (end *pool) {
	least := int64(Forbidden)
	for _, p := range s.pools {
		if p.distance > least || !p.open() {
			continue
		}
		if p.distance < least {
			least, s.nearest = p.distance, s.nearest[:0]
		}
		s.nearest = append(s.nearest, p)
	}
	if i := slices.IndexFunc(s.nearest, func(p *pool) bool { return p.free > 0 }); i >= 0 {
		return s.nearest[i]
	}
	for _, p := range s.nearest {
		for _, h := range p.holdings {
			if !h.kind.reached {
				s.reach(h.kind, h, least)
			}
		}
	}
	return nil
}

func (p *pool) open() bool {
	for _, h := range p.holdings {
		if !h.kind.reached {
			return true
		}
	}
	return p.free > 0
}

// shift sends as many rows as will go along the path from start to end.
func shift(start *kind, end *pool) {
	n := min(start.waiting, end.free)
	for h := end.from.through; h != nil; h = h.pool.from.through {
		n = min(n, h.count)
	}
	start.waiting, end.free = start.waiting-n, end.free-n
	end.grant(end.from, n)
	for h := end.from.through; h != nil; h = h.pool.from.through {
		h.pool.grant(h.kind, -n)
		h.pool.grant(h.pool.from, n)
	}
}

func (p *pool) grant(k *kind, n int) {
	i := slices.IndexFunc(p.holdings, func(h *holding) bool { return h.kind == k })
	if i < 0 {
		p.holdings = append(p.holdings, &holding{k, p, n})
	} else if p.holdings[i].count += n; p.holdings[i].count == 0 {
		p.holdings = slices.Delete(p.holdings, i, i+1)
	}
}
