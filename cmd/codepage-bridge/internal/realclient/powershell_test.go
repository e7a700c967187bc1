package realclient

import (
	"strings"
	"testing"
)

func powerShell(script, shows string) call {
	return call{tool: "PowerShell", input: in{"command": script}, shows: shows}
}

// No command is allowed beforehand, so a new prompt would end as a refusal.
func TestPowerShell(t *testing.T) {
	s := newStage(t, build(t))
	s.need("pwsh")
	s.env = append(s.env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	s.shellProject(in{})
	s.write("dir.c", "// \xc4\xbf\xc2\xbc\n") // which is valid UTF-8 too
	s.write("long.c", strings.Repeat("x \xd6\xd0\xce\xc4", 50)+"\n")
	s.run(nil, s.bridge, "setup")
	m := s.play(map[string][]call{"main": {
		powerShell("git diff", "+int a; // 日本語"),
		powerShell("git diff | Select-Object -Last 2", "-int a;\n+int a; // 關閉"),
		powerShell("Get-Content main.c; Get-Content dir.c", "int a = b; // 中文\n// 目录"),
		powerShell("Select-String -Path long.c -Pattern x", strings.Repeat("x 中文", 50)),
		powerShell("Select-String -Path jp/a.c -Pattern int", "a.c:1:int a; // 日本語"),
		failing(powerShell("Get-Content tw/a.c; git log nowhere", "Exit code")),
	}})
	heard := m.heard.String()
	if !strings.Contains(heard, `they really read:\nint a; // 關閉`) {
		t.Error("the model never heard the real line of the failed command")
	}
	if strings.Contains(heard, "The output has U+FFFD") {
		t.Error("the model got a hint about output that was mended")
	}
}
