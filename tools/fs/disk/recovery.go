package disk

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
)

// A write in place keeps two things until it is done.
//
// The recovery copy is the old content and nothing else, so that anyone can copy it back. It lies
// beside the file or, if that directory is not writable, in our private directory.
//
// The record lies in the private directory, named after the file's identity so that all of the file's
// hard links lead to it. It says where the copy is, and how to recognise the new content.
//
// The writer holds the lock on the open file throughout, and the system releases that if it dies.
// So whoever has the lock and finds a copy knows that the write is over.

const recordSuffix = ".json"

type recovery struct {
	Copy   string
	New    string // SHA-256 of the new content, in hex; empty if the record is lost
	record string
}

// findRecovery looks for a recovery copy of f under any of its names.
func findRecovery(f *os.File) (r recovery, found bool) {
	copies := []string{sibling(f.Name(), recoverySuffix)}
	for _, dir := range ExistingPrivateDirectories() {
		stem := filepath.Join(dir, fileID(f))
		if r, found := readRecord(stem + recordSuffix); found {
			return r, true
		}
		copies = append(copies, stem+recoverySuffix)
	}
	for _, path := range copies {
		if exists(path) {
			return recovery{Copy: path}, true
		}
	}
	return recovery{}, false
}

// Unsettled returns a test for the files that a walk must leave to [Load], because they have a
// recovery copy somewhere. While no file has one, which is nearly always, the test costs nothing.
func Unsettled() func(real string) bool {
	if !anyRecord() {
		return func(string) bool { return false }
	}
	return func(real string) bool {
		f, _, err := openRegular(real, os.O_RDONLY)
		if err != nil {
			return false
		}
		defer f.Close()
		_, found := findRecovery(f)
		return found
	}
}

func anyRecord() bool {
	for _, dir := range ExistingPrivateDirectories() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != recordSuffix {
				continue
			}
			if _, found := readRecord(filepath.Join(dir, entry.Name())); found {
				return true
			}
		}
	}
	return false
}

// readRecord ignores a record whose copy is gone: deleting the copy is how the user accepts the file.
func readRecord(path string) (r recovery, found bool) {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &r) != nil {
		return recovery{}, false
	}
	r.record = path
	return r, exists(r.Copy)
}

// checkRecovery refuses a torn file, and clears the recovery copy of a whole one. The caller has locked f.
func checkRecovery(f *os.File) error {
	r, found := findRecovery(f)
	if !found || !isStillNamed(f) { // the copy may belong to a live write of the file that replaced f
		return nil
	}
	now, err := hashOf(f)
	if err != nil {
		return unreadable(f.Name(), err)
	}
	if now != r.New && now != hashOfPath(r.Copy) && exists(r.Copy) { // another reader may have cleared it
		return &TornError{Path: f.Name(), Copy: r.Copy}
	}
	// What a killed writer wrote may still be only in memory.
	if syncReadOnly(f) == nil {
		new(commit).dropRecovery(r)
	}
	return nil
}

// checkAbsent refuses a missing file whose content survives only in a working file of ours.
func checkAbsent(path string) error {
	var survivor string
	err := poll(context.Background(), shortTimeout, func() (bool, error) {
		for _, suffix := range []string{recoverySuffix, asideSuffix} {
			survivor = sibling(path, suffix)
			if exists(survivor) {
				return exists(path), nil
			}
		}
		return true, nil
	})
	if err != nil {
		return &TornError{Path: path, Copy: survivor}
	}
	return nil
}

// hasWorkingFiles reports whether there are working files for f.
func hasWorkingFiles(f *os.File) bool {
	for _, dir := range ExistingPrivateDirectories() {
		if exists(filepath.Join(dir, fileID(f)+tempSuffix)) {
			return true
		}
	}
	if exists(sibling(f.Name(), tempSuffix)) {
		return true
	}
	_, found := findRecovery(f)
	return found
}

func hashOf(f *os.File) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, io.NewSectionReader(f, 0, math.MaxInt64))
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// hashOfPath is empty for all but a regular file that can be read.
func hashOfPath(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := openFile(path, os.O_RDONLY)
	if err != nil {
		return ""
	}
	defer f.Close()
	hash, err := hashOf(f)
	if err != nil {
		return ""
	}
	return hash
}
