package shell

import "arenabridge/internal/platform/proc"

// PowerShell gets the command in a variable. No quoting can then go wrong, a
// syntax error is reported after the switch to UTF-8, and errors stay plain
// text, which -EncodedCommand would turn into XML.
const (
	// The first is what PowerShell pipes into a program, which in 5.1 is ASCII. The
	// second is the console's code page: what it prints, and what it asks programs to print.
	powerShellUTF8 = `try { $OutputEncoding = [Text.UTF8Encoding]::new($false); [Console]::OutputEncoding = $OutputEncoding } catch {}; `

	// Left alone, 5.1 reads a file with no byte order mark in the system's code page, writes one in it,
	// and writes UTF-16 for >, which goes through Out-File. The other cmdlets that read text assume UTF-8.
	powerShellFiles = `foreach ($abName in 'Get-Content', 'Set-Content', 'Add-Content', 'Out-File', 'Export-Csv') { ` +
		`$PSDefaultParameterValues[$abName + ':Encoding'] = 'utf8' }; `

	// The user's profile is read once, for its variables. This is the one function that it is apt to define.
	powerShellConda = `if ($env:_CONDA_ROOT) { function conda { ` +
		`Import-Module (Join-Path $env:_CONDA_ROOT 'shell/condabin/Conda.psm1') -Global -ArgumentList @{ChangePs1 = $false}; Invoke-Conda @args } }; `

	powerShellRun = `$ProgressPreference = 'SilentlyContinue'; $abCode = $null; $abCommand = $env:AB_COMMAND; $env:AB_COMMAND = $null; ` +
		`Invoke-Expression $abCommand; if ($abCode) { $Host.SetShouldExit($abCode) }`

	// Left alone, PowerShell exits with 1 whatever code a program failed with,
	// and version 5.1 also does when a program only wrote to a redirected stderr.
	powerShellStatus = `$abCode = if ($?) { 0 } elseif ($LASTEXITCODE) { $LASTEXITCODE } ` +
		`elseif ($Error.Count -and $Error[0].FullyQualifiedErrorId -like 'NativeCommandError*') { 0 } else { 1 }`
)

// invokePowerShell is [shell.invoke] for either PowerShell.
func (s shell) invokePowerShell(spec *proc.Spec, command string, utf8 bool) {
	// npm and its kin are scripts, which the default policy forbids.
	spec.Argv = []string{s.path, "-NoLogo", "-NoProfile", "-ExecutionPolicy", "Bypass"}
	if !spec.Terminal {
		spec.Argv = append(spec.Argv, "-NonInteractive")
	}
	script := powerShellConda + powerShellRun
	if s.name == "powershell" {
		script = powerShellFiles + script
	}
	if utf8 {
		script = powerShellUTF8 + script
	}
	spec.Argv = append(spec.Argv, "-Command", script)
	spec.Env = proc.Setenv(spec.Env, "AB_COMMAND="+command+"\n\n"+powerShellStatus)
}
