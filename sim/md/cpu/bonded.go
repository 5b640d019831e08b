package cpu

import (
	"slices"

	"warpscope/sim/internal/threads"
	"warpscope/sim/md"
	"warpscope/sim/md/bonded"
	"warpscope/sim/md/mdmath"
)

// atomsPerPart gives a part some hundreds of interactions, so that a small protein has several for each thread.
const atomsPerPart = 48

// atomsPerSum are one task's, when the parts' forces are added up.
const atomsPerSum = 160

// bondedParts shares the bonded interactions out by their first atom. Each part is a small system of its own,
// with copies of the positions that it needs and its own forces.
type bondedParts struct {
	parts []*bondedPart
	pool  *threads.Pool

	forces []md.Vec3 // of all the parts, in turn
	// The force on atoms[i] is the sum of forces[sources[sourceStart[i]:sourceStart[i+1]]].
	atoms, sourceStart, sources []int32
}

type bondedPart struct {
	interactions md.Bonded
	field        *bonded.Field
	atoms        []int32 // the job's number for each of its own
	x, forces    []md.Vec3
	energies     md.Energies
	virial       md.Vec3
}

func newBondedParts(job *md.Job, pool *threads.Pool) *bondedParts {
	parts := make([]*bondedPart, len(job.System.Atoms)/atomsPerPart+1)
	for interaction := range job.System.Bonded.All() {
		home := interaction.Atoms[0] / atomsPerPart
		if parts[home] == nil {
			parts[home] = &bondedPart{}
		}
		parts[home].interactions.Add(interaction.Form, interaction.Atoms, interaction.Parameters...)
	}
	parts = slices.DeleteFunc(parts, func(p *bondedPart) bool { return p == nil })

	whole := bonded.New(job)
	pool.Each(len(parts), func(task int) {
		part := parts[task]
		part.renumber()
		part.field = whole.Part(&part.interactions)
		part.x = make([]md.Vec3, len(part.atoms))
	})
	b := &bondedParts{parts: parts, pool: pool}
	b.joinForces()
	return b
}

func (b *bondedParts) joinForces() {
	var owners []int32 // of each of the forces
	for _, part := range b.parts {
		owners = append(owners, part.atoms...)
	}
	b.forces = make([]md.Vec3, len(owners))
	rest := b.forces
	for _, part := range b.parts {
		part.forces, rest = rest[:len(part.atoms)], rest[len(part.atoms):]
	}
	b.atoms = slices.Compact(slices.Sorted(slices.Values(owners)))
	b.sourceStart, b.sources = invert(nil, nil, len(b.atoms), func(visit func(key, value int32)) {
		for source, atom := range owners {
			index, _ := slices.BinarySearch(b.atoms, atom)
			visit(int32(index), int32(source))
		}
	})
}

func (p *bondedPart) renumber() {
	local := map[int32]int32{}
	for _, list := range p.interactions {
		for i, atom := range list.Atoms {
			if _, known := local[atom]; !known {
				local[atom] = int32(len(p.atoms))
				p.atoms = append(p.atoms, atom)
			}
			list.Atoms[i] = local[atom]
		}
	}
}

func (b *bondedParts) add(x, forces []md.Vec3, measure bool, energies *md.Energies) (virial md.Vec3) {
	b.pool.Each(len(b.parts), func(task int) {
		part := b.parts[task]
		for i, atom := range part.atoms {
			part.x[i] = x[atom]
		}
		part.energies = md.Energies{}
		part.virial = part.field.Compute(part.x, part.forces, &part.energies)
	})
	b.pool.Ranges(len(b.atoms), atomsPerSum, func(first, end int) {
		for i := first; i < end; i++ {
			for _, source := range b.sources[b.sourceStart[i]:b.sourceStart[i+1]] {
				mdmath.Load(&b.forces[source]).AddTo(&forces[b.atoms[i]])
			}
		}
	})
	if !measure {
		return virial
	}
	for _, part := range b.parts {
		for term, energy := range &part.energies {
			energies[term] += energy
		}
		virial = virial.Add(part.virial)
	}
	return virial
}
