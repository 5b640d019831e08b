package mdgpu

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// meshShare is the part of 1/r³ that the mesh supplies to the force over r, in units of β³, at x = βr.
func meshShare(x float64) float64 {
	return (math.Erf(x)/x - 2/math.SqrtPi*math.Exp(-x*x)) / (x * x)
}

// fitEwald fits the mesh's share inside the cutoff by a ratio of polynomials in r². Fitting to the job's own range
// needs a lower degree than one fit for all would.
//
// It minimises the error of the force by Sanathanan and Koerner's iteration: each round solves the linear
// problem P − f·Q = 0, weighted by the last round's 1/Q.
func fitEwald(betaPerNM, cutoffNM float64) (ewaldFit, error) {
	const samples, rounds = 200, 8
	// A shorter range is fitted so well that the problem has no single answer.
	reach := max(betaPerNM*cutoffNM, 2.5)
	// The unknowns are P's coefficients, then those of Q after its constant 1, in t = (x/reach)².
	fit := mat.NewVecDense(2*ewaldDegree+1, nil)
	terms := mat.NewDense(samples, fit.Len(), nil)
	wanted := mat.NewVecDense(samples, nil)
	for range rounds {
		for i := range samples {
			root := float64(i+1) / samples
			share := meshShare(root * reach)
			q := 1.0
			for power := 1; power <= ewaldDegree; power++ {
				q += fit.AtVec(ewaldDegree+power) * math.Pow(root, float64(2*power))
			}
			wanted.SetVec(i, root/q*share)
			for power := range ewaldDegree + 1 {
				weighted := root / q * math.Pow(root, float64(2*power))
				terms.Set(i, power, weighted)
				if power > 0 {
					terms.Set(i, ewaldDegree+power, -weighted*share)
				}
			}
		}
		if err := fit.SolveVec(terms, wanted); err != nil {
			return ewaldFit{}, fmt.Errorf("fitting the Ewald term: %w", err)
		}
	}

	var p, q [ewaldDegree + 1]float64
	for power := range p {
		scale := math.Pow(betaPerNM/reach, float64(2*power))
		p[power] = betaPerNM * betaPerNM * betaPerNM * fit.AtVec(power) * scale
		q[power] = 1
		if power > 0 {
			q[power] = fit.AtVec(ewaldDegree+power) * scale
		}
	}
	return properFraction(p, q), nil
}

// properFraction divides p by q, which saves the kernels an instruction a pair.
func properFraction(p, q [ewaldDegree + 1]float64) ewaldFit {
	quotient := p[ewaldDegree] / q[ewaldDegree]
	remainder := func(power int) float64 { return p[power] - quotient*q[power] }
	leading := remainder(ewaldDegree - 1)
	fit := ewaldFit{constant: float32(quotient)}
	for power := range fit.numerator {
		fit.numerator[power] = float32(remainder(power) / leading)
	}
	for power := range fit.denominator {
		fit.denominator[power] = float32(q[power] / leading)
	}
	return fit
}
