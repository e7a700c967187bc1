package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// A checkout that converted the demo's bytes or line endings fails here.
func TestDemoProject(t *testing.T) {
	client := startServer(t, filepath.Join("..", "..", "fixtures", "demo"))
	for file, want := range map[string][2]string{
		"src/order.c":          {"计算订单总价", "gbk, no BOM, CRLF"},
		"src/damaged.c":        {"被截⟦B6⟧ */", "gbk, no BOM, CRLF"},
		"firmware/display.c":   {"合計金額を表示する", "shift_jis, no BOM, CRLF"},
		"Old Forms/Report.pas": {"Итого по заказу", "windows-1251, no BOM, CRLF"},
		"build.bat":            {"║ Génération", "cp850, no BOM, CRLF"},
		"app.rc":               {"总价", "utf-16le, BOM, CRLF"},
	} {
		result, err := client.Call("Read", map[string]string{"file_path": file})
		if err != nil || !strings.Contains(result.Text(), want[0]) || !strings.Contains(result.Text(), want[1]) {
			t.Errorf("%s: %v\n%s", file, err, result.Text())
		}
	}
}
