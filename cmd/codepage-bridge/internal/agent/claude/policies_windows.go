package claude

import "golang.org/x/sys/windows/registry"

// systemPolicies reads the registry, the weaker key first.
func systemPolicies() (found []Policy) {
	const path = `SOFTWARE\Policies\ClaudeCode`
	read := func(name string, root registry.Key) {
		key, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
		if err != nil {
			return // most machines have no policy
		}
		defer key.Close()
		if text, _, err := key.GetStringValue("Settings"); err == nil {
			found = append(found, Policy{Source: name + `\` + path, JSON: []byte(text)})
		}
	}
	read("HKCU", registry.CURRENT_USER)
	read("HKLM", registry.LOCAL_MACHINE)
	return found
}
