package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// A madeSetting is a setting that setup has made.
type madeSetting struct {
	agent.Setting
	Before string   `json:"before,omitempty"` // the text that Server or Command replaced
	Owners []string `json:"owners"`           // the installations that need it
}

// same reports whether two changes fill the same place, if perhaps with another program.
func (c madeSetting) same(other agent.Setting) bool {
	return c.File == other.File && slices.Equal(c.Path, other.Path) && slices.Equal(c.Items, other.Items) &&
		elementOf(c.Setting).runsLike(elementOf(other)) &&
		(c.Hook == nil || other.Hook != nil && c.Hook.Hooks[0].Equal(other.Hook.Hooks[0]))
}

// A loneHook is what setup minds in an Element. The user may add to it, such as a timeout.
type loneHook struct {
	Command, Exec, Matcher string
	Args                   []string
}

func (h loneHook) runsLike(other loneHook) bool {
	return h.Command == other.Command && h.Exec == other.Exec && slices.Equal(h.Args, other.Args)
}

func elementOf(s agent.Setting) (h loneHook) {
	_ = json.Unmarshal(s.Element, &h) // none is like none
	return h
}

// container is the path of the object or list that the change adds to.
func (c madeSetting) container() jsonfile.Path {
	if c.Server != "" || c.Command != "" || c.Value != nil {
		return c.Path[:len(c.Path)-1]
	}
	return c.Path
}

// locate returns the path of what the change adds, or nil if the file lacks it.
// A value of the wrong shape counts as lacking; add then reports it.
func (c madeSetting) locate(f document) jsonfile.Path {
	switch {
	case c.Server != "":
		if command := stringAt(f, c.Path.To("command")); agent.IsBridge(command) || agent.SameFile(command, c.Server) {
			return c.Path
		}
	case c.Command != "":
		if stringAt(f, c.Path) == c.Command {
			return c.Path
		}
	case c.Value != nil || c.Script != "":
		if f.Text(c.Path) != "" {
			return c.Path
		}
	case c.Element != nil:
		var list []loneHook
		_ = f.Decode(c.Path, &list)
		if i := slices.IndexFunc(list, elementOf(c.Setting).runsLike); i >= 0 {
			return c.Path.To(strconv.Itoa(i))
		}
	case c.Hook != nil:
		return c.locateHook(f)
	default:
		var list []string
		_ = f.Decode(c.Path, &list)
		for i := range len(list) - len(c.Items) + 1 {
			if slices.Equal(list[i:i+len(c.Items)], c.Items) {
				return c.Path.To(strconv.Itoa(i))
			}
		}
	}
	return nil
}

// locateHook prefers a hook under our matcher to one under another.
func (c madeSetting) locateHook(f document) (at jsonfile.Path) {
	var groups []agent.HookGroup
	_ = f.Decode(c.Path, &groups)
	for i, group := range groups {
		j := slices.IndexFunc(group.Hooks, c.Hook.Hooks[0].Equal)
		if j >= 0 && (at == nil || group.Matcher == c.Hook.Matcher) {
			at = c.Path.To(strconv.Itoa(i), "hooks", strconv.Itoa(j))
		}
	}
	return at
}

// outdated reports whether what locate found is another version of our script, or our hook under another matcher.
func (c madeSetting) outdated(f document, at jsonfile.Path) bool {
	switch {
	case at == nil:
		return false
	case c.Script != "":
		return f.Text(at) != c.Script
	case c.Element != nil:
		return stringAt(f, at.To("matcher")) != elementOf(c.Setting).Matcher
	}
	return c.Hook != nil && c.Hook.Matcher != "" && stringAt(f, at[:len(at)-2].To("matcher")) != c.Hook.Matcher
}

func stringAt(f document, path jsonfile.Path) (text string) {
	_ = f.Decode(path, &text) // anything but a string counts as none
	return text
}

func (c madeSetting) add(f document) error {
	lists, isJSON := f.(*jsonfile.File) // only in JSON does setup add to lists
	switch {
	case c.Server != "" && !isJSON:
		return f.Set(c.Path.To("command"), jsonfile.Marshal(c.Server))
	case c.Server != "":
		return f.Set(c.Path, fmt.Appendf(nil, `{"command":%s,"args":[]}`, jsonfile.Marshal(c.Server)))
	case c.Command != "":
		return f.Set(c.Path, jsonfile.Marshal(c.Command))
	case c.Script != "":
		return f.Set(c.Path, jsonfile.Marshal(c.Script))
	case c.Value != nil:
		return f.Set(c.Path, c.Value)
	case c.Element != nil:
		return lists.Append(c.Path, c.Element)
	case c.Hook != nil:
		return lists.Append(c.Path, jsonfile.Marshal(c.Hook))
	}
	for _, item := range c.Items {
		if err := lists.Append(c.Path, jsonfile.Marshal(item)); err != nil {
			return err
		}
	}
	return nil
}

// remove takes out what locate found.
func (c madeSetting) remove(f document, at jsonfile.Path) error {
	switch {
	case c.Hook != nil:
		group := at[:len(at)-2]
		if f.Text(group.To("hooks", "1")) == "" { // the user has put no hook beside ours
			at = group
		}
		return f.Restore(at, "")
	case c.Items == nil:
		return f.Restore(at, c.Before)
	}
	for range c.Items {
		if err := f.Restore(at, ""); err != nil {
			return err
		}
	}
	return nil
}

// describe returns the place and the content, for the report.
func (c madeSetting) describe() (place, content string) {
	path := c.Path
	if i := slices.Index(path, "mcpServers"); i > 0 && !isLowerCaseDrive(path[i-1]) {
		path = path[i:]
	}
	if c.Hook != nil {
		hook := c.Hook.Hooks[0]
		if hook.CallsServer() {
			return path.String(), "a call into the server"
		}
		return path.String(), strings.Join(append([]string{hook.Command}, hook.Args...), " ")
	}
	if c.Script != "" {
		return path.String(), "the whole file"
	}
	var value bytes.Buffer
	_ = json.Compact(&value, slices.Concat(c.Value, c.Element)) // fails if there is none
	return path.String(), c.Server + c.Command + value.String() + strings.Join(c.Items, " ")
}

func isLowerCaseDrive(dir string) bool { return len(dir) > 1 && dir[1] == ':' && dir[0] >= 'a' }
