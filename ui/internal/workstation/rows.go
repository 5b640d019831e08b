package workstation

import (
	"slices"
	"strings"

	"warpscope/app"
	"warpscope/app/runfolder"
	"warpscope/sim/words"
	"warpscope/ui/internal/format"
	"warpscope/ui/internal/look"
	"warpscope/ui/internal/sidebar"
)

// drawRows lists what is loaded, the runs that are going, what else is open, and then the runs that have ended.
func (s *subjects) drawRows() {
	loaded := sidebar.Section{Title: "Loaded"}
	opened := sidebar.Section{Title: "Opened"}
	for _, own := range s.unsaved {
		_, isLoaded := own.(runnable)
		switch entry := own.entry(); {
		case entry.ID == "":
		case isLoaded:
			loaded.Entries = append(loaded.Entries, entry)
		case passes(entry, s.rows.Filter().Text):
			opened.Entries = append(opened.Entries, entry)
		}
	}
	listed := s.latestRuns()
	arranged := app.Arrange(listed, s.rows.Filter().Text)
	var going, ended []sidebar.Section
	for _, section := range arranged {
		if section.Entries[0].State().Ended() {
			ended = append(ended, s.sectionOf(section))
		} else {
			going = append(going, s.sectionOf(section))
		}
	}
	s.rows.SetCounts(len(listed), len(arranged))
	s.rows.Set(slices.Concat([]sidebar.Section{loaded}, going, []sidebar.Section{opened}, ended), s.shown.id())
	s.shell.Status.SetTally(tally(listed))
}

// passes reports whether a row that is not a run's has each word of the filter.
func passes(entry sidebar.Entry, filter string) bool {
	text := strings.ToLower(entry.Name + " " + entry.Detail)
	lacks := func(word string) bool { return !strings.Contains(text, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), lacks)
}

// latestRuns has the run on show as its heading does, which looks more often than the list.
func (s *subjects) latestRuns() []app.Run {
	listed := slices.Clone(s.runs.all())
	if shown, ok := s.shown.(*run); ok {
		if index := slices.IndexFunc(listed, inFolder(shown.id())); index >= 0 {
			listed[index] = shown.Latest()
		}
	}
	return listed
}

// sectionOf lists the members of a group while that, or one of them, is on show.
func (s *subjects) sectionOf(arranged app.Section) sidebar.Section {
	section := sidebar.Section{Title: arranged.Title}
	for _, entry := range arranged.Entries {
		if entry.Kind == app.OneRun {
			section.Entries = append(section.Entries, s.rowOf(entry.Members[0], entry.Apart))
			continue
		}
		section.Entries = append(section.Entries, sidebar.GroupEntry(entry))
		if shownID := s.shown.id(); shownID == sidebar.GroupID(entry) || holds(entry, shownID) {
			for _, member := range entry.Members {
				row := s.rowOf(member, "")
				row.Member = true
				row.Name = strings.TrimPrefix(row.Name, entry.Name+" ") // which the row above has
				section.Entries = append(section.Entries, row)
			}
		}
	}
	return section
}

func holds(entry app.Entry, dir string) bool {
	return slices.ContainsFunc(entry.Members, inFolder(dir))
}

func (s *subjects) rowOf(listed app.Run, apart string) sidebar.Entry {
	row := sidebar.RunEntry(listed, apart)
	if s.runs.isSilent(row.ID) {
		row.Detail = "its folder does not answer"
		row.Color = look.Warning
	}
	return row
}

func tally(listed []app.Run) string {
	counts := map[runfolder.State]int{}
	for _, run := range listed {
		counts[run.State()]++
	}
	var phrases []string
	for _, state := range []runfolder.State{runfolder.Running, runfolder.Paused, runfolder.Queued} {
		if counts[state] > 0 {
			phrases = append(phrases, words.Count(counts[state])+" "+string(state))
		}
	}
	return format.Join(phrases...)
}
