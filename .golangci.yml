version: "2"
linters:
  default: standard
  enable: [errorlint, unconvert, copyloopvar, nolintlint, usestdlibvars, depguard, forbidigo]
  settings:
    staticcheck:
      # Refusals are whole sentences, written for the caller to act on.
      checks: [all, -ST1005]
    depguard:
      # Each layer, from the bottom up, with what it may import of this module.
      rules:
        codec:
          files: ["${base-path}/codec/**", "!$test"]
          list-mode: lax
          deny: &module
            - pkg: github.com/codepage-bridge/codepage-bridge/
              desc: imports point down the layers in docs/contributing.md
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
        rules:
          files: ["${base-path}/rules/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/fs/share # which imports nothing
        fs:
          files: ["${base-path}/tools/fs/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/fs
        vcs:
          files: ["${base-path}/tools/vcs/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/fs
            - github.com/codepage-bridge/codepage-bridge/tools/vcs
        text:
          files: ["${base-path}/tools/text/**", "${base-path}/tools/report/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/text
            - github.com/codepage-bridge/codepage-bridge/tools/report
        project:
          files: ["${base-path}/tools/project/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/fs
            - github.com/codepage-bridge/codepage-bridge/tools/vcs
            - github.com/codepage-bridge/codepage-bridge/tools/text
            - github.com/codepage-bridge/codepage-bridge/tools/report
            - github.com/codepage-bridge/codepage-bridge/tools/project
        op:
          files: ["${base-path}/tools/op/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/
        tools:
          files: ["${base-path}/tools/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools/
        bridge:
          files: ["${base-path}/bridge/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/codepage-bridge/codepage-bridge/codec
            - github.com/codepage-bridge/codepage-bridge/rules
            - github.com/codepage-bridge/codepage-bridge/tools
        protocol:
          files: ["${base-path}/codec/**", "${base-path}/rules/**", "${base-path}/tools/**"]
          deny:
            - pkg: github.com/modelcontextprotocol/
              desc: the tools know no protocol
        programs:
          files: ["${base-path}/tools/**", "${base-path}/rules/**", "!${base-path}/tools/vcs/**", "!$test"]
          deny:
            - pkg: os/exec
              desc: only tools/vcs starts programs, and keeps a repository's own out of them
        codec-io:
          files: ["${base-path}/codec/*.go", "!$test"]
          deny:
            - pkg: os
              desc: codec does no I/O
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^os\.(WriteFile|Create|CreateTemp|Rename|Remove|RemoveAll|Truncate|Link|Symlink|Chmod|O_WRONLY|O_RDWR)$
          msg: only tools/fs writes to the disk; users' files change through project.Change
        - pattern: ^disk\.(Batch|Restore)$
          msg: only the journal replaces users' files; use project.Change
        - pattern: ^disk\.Install$
          msg: only setup and the agents' hooks write past the history; use project.Change
        - pattern: ^journal\.Journal\.Begin$
          msg: only project.Change begins a draft
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path: '_test\.go$|^fixtures/|^codec/sniff/internal/|/internal/release/'}
      # setup writes the agents' configuration, and the hook the shell's start-up file.
      - {linters: [forbidigo], text: only tools/fs, path: '^tools/fs/|/internal/install/|/internal/shell/filter\.go$'}
      - {linters: [forbidigo], text: only setup, path: ^cmd/codepage-bridge/internal/}
      - {linters: [forbidigo], text: only the journal, path: ^tools/fs/(journal|disk)/}
      - {linters: [forbidigo], text: only project.Change, path: ^tools/project/change}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
