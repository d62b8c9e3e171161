; The per-user installer. build/package/make defines VERSION, NUMBERS, FILES, ICON and OUTPUT.
Target amd64-unicode
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define /ifndef WEBVIEW2_URL "https://go.microsoft.com/fwlink/p/?LinkId=2124703"
!define WEBVIEW2_PAGE "https://developer.microsoft.com/microsoft-edge/webview2/"
!define WEBVIEW2_KEY "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ArenaBridge"
; It outlasts an uninstall that had to leave the folder, so that installing there again nests nothing.
!define LEFT_KEY "Software\ArenaBridge"
!define DEFAULT_FOLDER "$LOCALAPPDATA\Programs\ArenaBridge"

; Exit statuses, for a silent run. NSIS has taken 1 and 2.
!define STILL_RUNNING 3
!define NO_WEBVIEW2 4
!define FOLDER_IN_USE 5

Name ArenaBridge
OutFile "${OUTPUT}"
InstallDir "${DEFAULT_FOLDER}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
BrandingText "ArenaBridge ${VERSION}"
!finalize './sign "%1"' = 0
!uninstfinalize './sign "%1"' = 0

VIProductVersion "${NUMBERS}"
VIAddVersionKey /LANG=0 ProductName ArenaBridge
VIAddVersionKey /LANG=0 FileDescription "ArenaBridge Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "The ArenaBridge authors, MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\arenabridge.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataIsKept)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE SettleFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString DataIsKept ${LANG_ENGLISH} "ArenaBridge will be removed. Your settings, history and skills stay in $LOCALAPPDATA\arenabridge."
LangString DataIsKept ${LANG_SIMPCHINESE} "即将卸载 ArenaBridge。你的设置、历史和技能会保留在 $LOCALAPPDATA\arenabridge。"
LangString StillRunning ${LANG_ENGLISH} "ArenaBridge is running, or its folder is read-only. Close it, and any editor that is connected to it, then retry."
LangString StillRunning ${LANG_SIMPCHINESE} "ArenaBridge 正在运行，或其文件夹为只读。请关闭它以及连接着它的编辑器，然后重试。"
LangString FolderInUse ${LANG_ENGLISH} "$INSTDIR holds other files. Choose an empty folder, or a new one."
LangString FolderInUse ${LANG_SIMPCHINESE} "$INSTDIR 中已有其他文件。请选择一个空文件夹或新文件夹。"
LangString Fetching ${LANG_ENGLISH} "Fetching Microsoft's WebView2 Runtime"
LangString Fetching ${LANG_SIMPCHINESE} "正在获取微软 WebView2 运行时"
LangString NoWebView2 ${LANG_ENGLISH} "ArenaBridge is installed, but its window needs the WebView2 Runtime, which could not be installed. Get it from ${WEBVIEW2_PAGE}"
LangString NoWebView2 ${LANG_SIMPCHINESE} "ArenaBridge 已安装，但窗口所需的 WebView2 运行时未能安装。请从这里获取：${WEBVIEW2_PAGE}"

; A running program can't be opened for writing. Asking first leaves no half of an upgrade.
!macro RequireClosed PROGRAM
	${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
		ClearErrors
		FileOpen $0 "$INSTDIR\${PROGRAM}" a
		${IfNot} ${Errors}
			FileClose $0
			${Break}
		${EndIf}
		${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
			SetErrorLevel ${STILL_RUNNING}
			Quit
		${EndIf}
	${Loop}
!macroend

; Leaves the runtime's version in $0, or "". It is installed for the machine or for the user.
Function FindWebView2
	SetRegView 64
	ReadRegStr $0 HKLM "SOFTWARE\WOW6432Node\${WEBVIEW2_KEY}" pv
	${If} $0 == ""
	${OrIf} $0 == "0.0.0.0"
		ReadRegStr $0 HKCU "Software\${WEBVIEW2_KEY}" pv
	${EndIf}
	${If} $0 == "0.0.0.0"
		StrCpy $0 ""
	${EndIf}
FunctionEnd

; Leaves 1 in $0 if $INSTDIR is new, empty or ours. A copy of the program proves nothing: Downloads may hold one.
Function IsFolderFree
	${DirState} "$INSTDIR" $1
	ReadRegStr $2 HKCU "${UNINSTALL_KEY}" InstallLocation
	ReadRegStr $3 HKCU "${LEFT_KEY}" LeftFolder
	StrCpy $0 0
	${If} $1 <> 1
	${OrIf} $INSTDIR == $2
		StrCpy $0 1
	${ElseIf} ${FileExists} "$INSTDIR\uninstall.exe"
	${AndIf} ${FileExists} "$INSTDIR\arenabridge-cli.exe"
		StrCpy $0 1
	${ElseIf} $INSTDIR == $3
	${OrIf} $INSTDIR == "${DEFAULT_FOLDER}"
		; We left neither of these there, so they would be the user's.
		${IfNot} ${FileExists} "$INSTDIR\README.txt"
		${AndIfNot} ${FileExists} "$INSTDIR\LICENSE.txt"
			StrCpy $0 1
		${EndIf}
	${EndIf}
FunctionEnd

; A folder that holds other things gets one of ours inside it, unless it has our name already.
Function SettleFolder
	Call IsFolderFree
	${GetFileName} "$INSTDIR" $1
	${If} $0 = 0
	${AndIf} $1 != "ArenaBridge"
		StrCpy $INSTDIR "$INSTDIR\ArenaBridge"
		Call IsFolderFree
	${EndIf}
	${If} $0 = 0
		MessageBox MB_OK|MB_ICONEXCLAMATION "$(FolderInUse)" /SD IDOK
		${If} ${Silent}
			SetErrorLevel ${FOLDER_IN_USE}
			Quit
		${EndIf}
		Abort ; back to the choice of folder
	${EndIf}
FunctionEnd

Section
	Call SettleFolder
	!insertmacro RequireClosed arenabridge.exe
	!insertmacro RequireClosed arenabridge-cli.exe
	SetOutPath "$INSTDIR"
	File /x portable.txt "${FILES}/*"
	WriteUninstaller "$INSTDIR\uninstall.exe"
	CreateShortcut "$SMPROGRAMS\ArenaBridge.lnk" "$INSTDIR\arenabridge.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName ArenaBridge
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\arenabridge.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
	WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
	WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section -WebView2
	Call FindWebView2
	${If} $0 != ""
		Return
	${EndIf}
	DetailPrint "$(Fetching)"
	InitPluginsDir
	; Unlike NSIS's own downloader, this speaks HTTPS.
	StrCpy $1 "$PLUGINSDIR\MicrosoftEdgeWebview2Setup.exe"
	System::Call 'urlmon::URLDownloadToFileW(p 0, w "${WEBVIEW2_URL}", w r1, i 0, p 0) i .r0'
	${If} $0 = 0
		ExecWait '"$1" /silent /install'
	${EndIf}
	Call FindWebView2
	${If} $0 == ""
		MessageBox MB_OK|MB_ICONEXCLAMATION "$(NoWebView2)" /SD IDOK
		SetErrorLevel ${NO_WEBVIEW2}
	${EndIf}
SectionEnd

; It deletes by name: the user may have put other things in the folder.
Section Uninstall
	!insertmacro RequireClosed arenabridge.exe
	!insertmacro RequireClosed arenabridge-cli.exe
	Delete "$INSTDIR\arenabridge.exe"
	Delete "$INSTDIR\arenabridge-cli.exe"
	Delete "$INSTDIR\LICENSE.txt"
	Delete "$INSTDIR\README.txt"
	Delete "$INSTDIR\THIRD_PARTY_NOTICES.txt"
	Delete "$INSTDIR\sbom.cdx.json"
	Delete "$INSTDIR\uninstall.exe"
	RMDir "$INSTDIR"
	DeleteRegKey HKCU "${LEFT_KEY}"
	${If} ${FileExists} "$INSTDIR\*.*"
		WriteRegStr HKCU "${LEFT_KEY}" LeftFolder "$INSTDIR"
	${EndIf}
	Delete "$SMPROGRAMS\ArenaBridge.lnk"
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
