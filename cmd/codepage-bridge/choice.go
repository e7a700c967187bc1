package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value T
	words []string
}

func choiceFlag[T ~string](cmd *cobra.Command, name string, initial T, all []T, usage string) *T {
	c := &choice[T]{value: initial}
	for _, word := range all {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return &c.value
}

func (c *choice[T]) String() string { return string(c.value) }

func (c *choice[T]) Type() string { return strings.Join(c.words, "|") }

func (c *choice[T]) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.value = T(word)
	return nil
}
