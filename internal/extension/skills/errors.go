package skills

import "arenabridge/internal/platform/fault"

// Why a SKILL.md can't be used at all.
var (
	errNoFrontMatter = fault.Define(fault.Invalid, "skills.no_front_matter",
		"SKILL.md does not begin with front matter between two lines of ---.", "Put the name and description there.")
	errYAML = fault.Define(fault.Invalid, "skills.yaml",
		"The front matter of SKILL.md is not a YAML mapping: {cause}.", "Write one field a line, as `name: value`, and quote unusual values.")
	errNoDescription = fault.Define(fault.Invalid, "skills.no_description",
		"SKILL.md has no description.", "Add one, as text: an agent chooses a skill by it.")
	errNotText = fault.Define(fault.Invalid, "skills.not_text",
		"{path} is not text in UTF-8.", "If it is text in another encoding, such as GBK, save it as UTF-8.")
	errFileSize = fault.Define(fault.TooLarge, "skills.file_size",
		"{path} is over the limit of {mebibytes} MiB.", "Split it into smaller files.")
	errUnreadable = fault.Define(fault.Unavailable, "skills.unreadable",
		"{path} can't be read: {cause}.", "Check that it exists, and its permissions.")
	errLink = fault.Define(fault.Forbidden, "skills.link",
		"{path} is a link or a special file, and those are never followed.", "Put a copy in its place, or mount the folder that it points to.")
	errSecret = fault.Define(fault.Forbidden, "skills.secret",
		"{path} is protected as a secret, so it is not read.", "If it holds a skill, move that to a folder that is not protected.")
	errShadowed = fault.Define(fault.Conflict, "skills.shadowed",
		"The name {name} is already taken by the skill in {path}.", "Remove or rename one of the two.")
	errScanLimit = fault.Define(fault.TooLarge, "skills.scan_limit",
		"The search for skills ended here: it goes 6 levels deep and into 2,000 folders.", "Mount a folder that is nearer to the skills.")
)

// Breaches of the specification. They are warnings, unless a skill to install is left with no usable name.
var (
	errNoName = fault.Define(fault.Invalid, "skills.no_name",
		"SKILL.md has no name.", "Add the line `name: {folder}`.")
	errNameDiffers = fault.Define(fault.Invalid, "skills.name_differs",
		"The skill is named {name}, but its folder is named {folder}.", "Make the two the same.")
	errNameForm = fault.Define(fault.Invalid, "skills.name_form",
		"\"{name}\" is not a valid name for a skill.", "Use letters that are not capitals, digits, and single hyphens between them.")
	errTooLong = fault.Define(fault.Invalid, "skills.too_long",
		"The {field} has {count} characters, and the limit is {max}.", "Shorten it.")
)

// Untidiness that is only ever a warning.
var (
	errMetadata = fault.Define(fault.Invalid, "skills.metadata",
		"The metadata is not a flat map of text. It is kept as it is.", "Other clients may refuse it.")
	errToolList = fault.Define(fault.Invalid, "skills.tool_list",
		"allowed-tools is not one line of names with spaces between.", "Other clients may refuse it. Here it grants nothing either way.")
	errHash = fault.Define(fault.Invalid, "skills.hash",
		"The description has a # that YAML takes for the start of a comment. Here it is kept as text.", "Put the description in quotes, or other clients will cut it there.")
	errNotCopied = fault.Define(fault.Invalid, "skills.not_copied",
		"These files have secret names, and are not copied: {paths}.", "Rename any that an agent should read, and install the skill again.")
	errRepeated = fault.Define(fault.Invalid, "skills.repeated",
		"The field {field} is given more than once. The last one is used.", "Delete the others.")
)

// Refusals of a request.
var (
	errNoSkill = fault.Define(fault.NotFound, "skills.not_found",
		"There is no skill named \"{name}\".", "List the skills to see their names.")
	errNoFile = fault.Define(fault.NotFound, "skills.no_file",
		"\"{path}\" is not among the files of the skill {name}.", "Read the skill to see its files. Links and secret files are never among them.")
	errNoManifest = fault.Define(fault.Invalid, "skills.no_manifest",
		"{path} holds no skill: there is no SKILL.md in it.", "Choose a folder or a zip that has one.")
	errSeveral = fault.Define(fault.Invalid, "skills.several",
		"{path} holds {count} skills: {names}.", "Choose one of them, with --skill NAME.")
	errNotOffered = fault.Define(fault.NotFound, "skills.not_offered",
		"{path} holds no skill named \"{name}\".", "Choose one of these: {names}.")
	errSourceSize = fault.Define(fault.TooLarge, "skills.source_size",
		"{path} has too much to search for skills: the limit is 2,000 folders.", "Choose a folder that is nearer to the skill. If it is a zip, unpack it first.")
	errZip = fault.Define(fault.Invalid, "skills.zip",
		"{path} is neither a folder nor a sound zip: {cause}.", "Unpack it, and install the folder.")
	errZipName = fault.Define(fault.Invalid, "skills.zip_name",
		"The zip has file names that are not in UTF-8.", "Unpack it, and install the folder.")
	errEscapes = fault.Define(fault.Forbidden, "skills.escapes",
		"The name \"{path}\" leads out of the skill's folder, or is not a plain file name.", "Get the skill from a source that you trust.")
	errTwice = fault.Define(fault.Invalid, "skills.twice",
		"The skill holds {path} twice, letter case aside.", "Keep one of the two.")
	errSkillSize = fault.Define(fault.TooLarge, "skills.size",
		"The skill is over the limit of 2,000 files or 32 MiB.", "Leave out what an agent need not read, or mount its folder.")
	errChanged = fault.Define(fault.Conflict, "skills.changed",
		"The skill has changed since it was shown. Nothing was installed.", "Check it again, and read it anew.")
	errMounted = fault.Define(fault.Forbidden, "skills.mounted",
		"The skill {name} is in the mounted folder {path}, which is never written.", "Unmount that folder, or delete the skill there yourself.")
	errWrite = fault.Define(fault.Unavailable, "skills.write",
		"The skills folder {path} can't be changed: {cause}.", "Check its permissions and the free disk space.")
)

// ErrNotMounted is the answer to unmounting a folder that is not mounted.
var ErrNotMounted = fault.Define(fault.NotFound, "skills.not_mounted",
	"The folder {path} is not mounted.", "`arenabridge skills list` shows the ones that are.")

// ErrNotFolder is the answer to mounting what is not a folder's full path.
var ErrNotFolder = fault.Define(fault.Invalid, "skills.not_folder",
	"\"{path}\" is not the full path of a folder.", "Choose the folder that holds the skills.")
