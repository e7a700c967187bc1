package main

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"
)

type listedTool struct {
	Name string
	Meta struct {
		AlwaysLoad bool `json:"anthropic/alwaysLoad"`
	} `json:"_meta"`
}

// listTools returns the server's tools, and the characters that their definitions take.
func listTools(t *testing.T) (list []listedTool, size int) {
	listing, err := startServer(t, t.TempDir()).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	definitions, _ := json.Marshal(listing.Tools) // they came as JSON
	if err := json.Unmarshal(definitions, &list); err != nil {
		t.Fatal(err)
	}
	return list, utf8.RuneCount(definitions)
}

func TestToolDefinitionsFitTheirBudget(t *testing.T) {
	list, size := listTools(t)
	t.Logf("%d tools take %d characters", len(list), size)
	if size >= 14_000 {
		t.Errorf("the definitions take %d characters, and must stay under 14,000", size)
	}
	var alwaysLoaded []string
	for _, tool := range list {
		if tool.Meta.AlwaysLoad {
			alwaysLoaded = append(alwaysLoaded, tool.Name)
		}
	}
	if slices.Sort(alwaysLoaded); !slices.Equal(alwaysLoaded, []string{"Edit", "Grep", "Read", "Write"}) {
		t.Errorf("always loaded: %v", alwaysLoaded)
	}
}
