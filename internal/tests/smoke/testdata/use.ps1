# Works one process's window: see or press a button by its name, close the window, or print the clipboard.
param([int]$ProcessId, [string]$Verb, [string]$Name)
$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName UIAutomationClient, UIAutomationTypes
$Element = [Windows.Automation.AutomationElement]

if ($Verb -eq 'paste') { Get-Clipboard -Raw; exit }
if ($Verb -eq 'close') { exit [int](-not (Get-Process -Id $ProcessId).CloseMainWindow()) }

$wanted = [Windows.Automation.AndCondition]::new(
    [Windows.Automation.PropertyCondition]::new($Element::NameProperty, $Name),
    [Windows.Automation.PropertyCondition]::new($Element::ControlTypeProperty, [Windows.Automation.ControlType]::Button),
    [Windows.Automation.PropertyCondition]::new($Element::IsEnabledProperty, $true))
# WebView2 builds its accessibility tree only once it has been asked for it.
for ($deadline = (Get-Date).AddSeconds(60); (Get-Date) -lt $deadline; Start-Sleep -Milliseconds 250) {
    $window = (Get-Process -Id $ProcessId).MainWindowHandle
    if ($window -eq 0) { continue }
    $button = $Element::FromHandle($window).FindFirst([Windows.Automation.TreeScope]::Descendants, $wanted)
    if (-not $button) { continue }
    if ($Verb -eq 'press') {
        Start-Sleep -Seconds 1 # some buttons ignore a press just after they appear
        $button.GetCurrentPattern([Windows.Automation.InvokePattern]::Pattern).Invoke()
    }
    exit
}
throw "The window shows no button named $Name."
