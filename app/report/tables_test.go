package report_test

import (
	"slices"
	"strings"
	"testing"

	"warpscope/app/report"
	"warpscope/gpu"
)

func TestEveryXidOfTheDriverIsKnown(t *testing.T) {
	// These are reserved or unused in nverror.h of driver 595, or missing from it.
	unused := []int{
		15, 17, 18, 24, 26, 30, 37, 49, 50, 51, 52, 53, 55, 91, 111, 112, 113, 114, 115, 116, 117, 118, 152, 153,
	}
	for code := 12; code <= 176; code++ {
		if strings.Contains(report.XidClue(code, "").Text, "does not know") != slices.Contains(unused, code) {
			t.Errorf("got %s", report.XidClue(code, "").Text)
		}
	}
}

func TestErrorsAreFoundByNumberAndByName(t *testing.T) {
	for number, want := range map[int]report.Cause{
		223: report.WrongArchitecture, 806: report.NoDevice, 809: report.NoDevice, 810: report.Killed,
		6: report.Watchdog, // as before CUDA 10.1
	} {
		if known := report.ErrorNumbered(number, false); known == nil || known.For.First() != want {
			t.Errorf("%d: got %+v", number, known)
		}
	}
	for _, known := range report.CUDAErrors {
		if found := report.ErrorNamed(known.Name); found == nil || found.Name != known.Name {
			t.Errorf("%s: got %+v", known.Name, found)
		}
	}
	if report.ErrorNamed("") != nil {
		t.Error("an error has no name")
	}
}

func TestAFaultOnTheCardIsNotOursIfOurKernelsRanOn(t *testing.T) {
	explained := report.Explain(report.Failure{DiskFull: true, Xids: []gpu.Xid{{Code: 31}, {Code: 63}}})
	if *explained.Xid != 63 || strings.Contains(explained.Text(), "Xid 31") {
		t.Error(explained.Text())
	}
}

func TestAPlanThatCuFFTCannotMakeIsBlamedOnIt(t *testing.T) {
	explained := report.Explain(report.Failure{Fault: &gpu.Fault{Call: "cufftPlanMany", Detail: "cuFFT error 5"}})
	if explained.Causes[0].Cause != report.DriverMismatch {
		t.Error(explained.Text())
	}
}
