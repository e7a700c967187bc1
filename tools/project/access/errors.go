package access

import (
	"fmt"
	"strings"
)

// A Cause is why the policy refuses a path, as the message that says so.
type Cause string

// The causes.
const (
	Tilde Cause = "{name} starts with ~, which only a shell expands. " +
		"Give the absolute path, or start with ./~ for a directory of that name."
	Denied  Cause = "{name} is denied: the user keeps it from every tool ({detail}). Go on without it, or ask the user."
	Outside Cause = "{name} is outside the workspace ({detail}), and the server runs with --confine. " +
		"Ask the user to add its directory to the client's roots, or with --root."
	NotServed Cause = "{name} is not served: no {detail} file stands above it. " +
		"Run `codepage-bridge init` in the project's top directory, " +
		"or start the server with --root DIR to serve a directory as UTF-8."
	Elsewhere       Cause = "{name} is not served: it lies outside the project. {detail}"
	WorkingFileName Cause = "{name} cannot be written: that name is kept for the working files of a write to {detail}. Use another name."
	RulesFileName   Cause = "{name} cannot be written: a directory called {detail} would be taken for a broken rules file. " +
		"Use another name."
	ReadOnlyRoot Cause = "{name} cannot be written: {detail} is served read-only (--read-root). " +
		"Ask the user to make the change, or to grant its directory with --root."
	WriteDenied Cause = "{name} cannot be written: the user keeps it from being changed ({detail}). " +
		"Go on without the change, or ask the user."
	Protected Cause = "{name} cannot be written: {detail} is protected, because a change there can run code. " +
		"Ask the user to make the change, or to start the server with --allow-protected."
	Private         Cause = "{name} is denied: it belongs to codepage-bridge's own history, which no tool serves. Undo takes changes back."
	HiddenByClient  Cause = "{name} is denied: {detail}. Go on without it, or ask the user."
	FrozenByClient  Cause = "{name} cannot be written: {detail}. Go on without the change, or ask the user."
	SeveralProjects Cause = "{name} is a relative path, and could mean any of the projects that are served: {detail}. " +
		"Give an absolute path."
)

// A RefusedError refuses a path.
type RefusedError struct {
	Name   string
	Cause  Cause
	Detail string // the pattern, directory or name behind the cause
}

func (e *RefusedError) Error() string {
	return strings.NewReplacer("{name}", e.Name, "{detail}", e.Detail).Replace(string(e.Cause))
}

// A BrokenRulesError refuses a path whose rules file does not parse.
type BrokenRulesError struct {
	Name, RulesName string
	Err             error
}

func (e *BrokenRulesError) Error() string {
	return fmt.Sprintf("%v\n%s cannot be opened until its rules are valid. Read and Edit %s to repair them.", e.Err, e.Name, e.RulesName)
}

func (e *BrokenRulesError) Unwrap() error { return e.Err }
