# Lets Playbench play a game, and reloads the game's content as it is saved. Copy this file into
# your game. Playbench's docs/clients.md is its manual.
# This is the client for Godot 4.

const PROTOCOL = 1
const NEWLINE = 10

var _game
var _content = {}
# Why the request in hand cannot be answered.
var _error = ""


# Serves a game that has its own bot, until Playbench is done.
# `game.run(content, record, run_seed)` plays once, and returns a sample of each metric.
# `metrics` has each metric's kind by collection: {"levels": {"win_rate": "rate", "turns": "mean"}}
func serve(game, metrics):
	_serve(game, {"metrics": _declared(metrics)})


# Serves a turn-based game whose levels are the records of `collection`, until Playbench is done.
# `game.start(content, record, run_seed)` and `game.act(content, state, action)` return `state`,
# `actions` and `result`, and may add `score`, `view` and `samples`.
func serve_turns(game, collection, metrics = {}):
	_serve(game, {"turns": collection, "metrics": _declared(metrics)})


func _declared(metrics):
	var list = []
	for collection in metrics:
		for name in metrics[collection]:
			list.append({"name": name, "collection": collection, "kind": metrics[collection][name]})
	return list


func _serve(game, declaration):
	_game = game
	var peer = _connect_to_playbench()
	if peer == null:
		printerr("No connection to Playbench. It starts the game, given `transport: Tcp`")
		return
	var pending = Godot.to_utf8("")
	while true:
		# It waits for one byte at least.
		var received = peer.get_data(int(max(1, peer.get_available_bytes())))
		if received[0] != OK:
			return
		var start = pending.size()
		pending.append_array(received[1])
		var end = pending.size()
		while end > start and pending[end - 1] != NEWLINE:
			end -= 1
		if end > start:
			var rest = Godot.bytes_from(pending, end)
			pending.resize(end)
			for line in pending.get_string_from_utf8().split("\n", false):
				peer.put_data(Godot.to_utf8(_reply_to(line, declaration) + "\n"))
			pending = rest


func _connect_to_playbench():
	var address = OS.get_environment("PLAYBENCH_ADDRESS").split(":")
	var peer = StreamPeerTCP.new()
	if address.size() != 2 or peer.connect_to_host(address[0], int(address[1])) != OK:
		return null
	while Godot.status(peer) == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	if Godot.status(peer) != StreamPeerTCP.STATUS_CONNECTED:
		return null
	peer.set_no_delay(true)
	peer.put_data(Godot.to_utf8(OS.get_environment("PLAYBENCH_TOKEN") + "\n"))
	return peer


func _reply_to(line, declaration):
	_error = ""
	var request = Godot.from_json(line)
	var reply = null
	if not request is Dictionary:
		_error = "the request is no JSON object"
	elif request["type"] == "hello":
		_load_content(request)
		reply = declaration
	else:
		reply = _play(request)
	var text = _to_json(reply)
	return text if _error == "" else _to_json({"error": _error})


func _load_content(request):
	_content = {}
	if request["protocol"] != PROTOCOL:
		_error = "this client speaks only protocol %d" % PROTOCOL
		return
	var live = LiveContent.new(request["content"])
	_content = live.content
	_error = live.error


func _play(request):
	var reply
	if request["type"] == "act":
		var state = Marshalls.base64_to_variant(request["state"])
		reply = _game.act(_content, state, _with_integers(request["action"]))
	else:
		var subject = request["subject"].split("/", true, 1)
		var record = _content.get(subject[0], {}).get(subject[1])
		if record == null:
			_error = "the export has no record " + request["subject"]
			return null
		reply = _game.call(request["type"], _content, record, int(request["seed"]))
	# A function that a script error ends returns null, or the empty value of its type.
	if not reply is Dictionary or reply.size() == 0:
		_error = "`%s` failed, or returned no dictionary" % request["type"]
		return null
	if request["type"] == "run":
		return {"samples": reply}
	reply = reply.duplicate()
	if reply.has("state"):
		# JSON would turn its integers into floats, and its vectors into strings.
		reply["state"] = Marshalls.variant_to_base64(reply["state"])
	return reply


func _with_integers(value):
	if value is Dictionary:
		for key in value:
			value[key] = _with_integers(value[key])
	elif value is Array:
		for index in value.size():
			value[index] = _with_integers(value[index])
	elif value is float and value == int(value):
		return int(value)
	return value


# Godot's own writer rounds numbers, and can write what is no JSON.
func _to_json(value):
	var parts = []
	if value is Dictionary:
		for key in value:
			parts.append(_quoted(str(key)) + ":" + _to_json(value[key]))
		return "{" + Godot.joined(parts) + "}"
	# The packed arrays are the types after it.
	if typeof(value) >= TYPE_ARRAY:
		for item in value:
			parts.append(_to_json(item))
		return "[" + Godot.joined(parts) + "]"
	if Godot.is_text(value):
		return _quoted(str(value))
	if value is float and not is_nan(value) and not is_inf(value):
		return "%.16f" % value
	if value is bool or value is int:
		return str(value).to_lower()
	if typeof(value) != TYPE_NIL:
		_error = str(value) + " cannot be written as JSON"
	return "null"


func _quoted(text):
	var escaped = text.replace("\\", "\\\\").replace('"', '\\"')
	if escaped.strip_escapes() != escaped:
		for code in range(1, 32):
			escaped = escaped.replace(char(code), "\\u%04x" % code)
	return '"' + escaped + '"'


# The export in a folder.
class LiveContent:
	# On some disks, versions that are written within this time have the same time of modification.
	const TIME_RESOLUTION_MSEC = 2000

	# The last version that loaded: each collection by its name, and in it each record by its id.
	var content = {}
	# Why the export could not be loaded at first or by the last poll, or else "".
	var error = ""

	var _path
	var _text = null
	var _modified = null
	var _settles_at = null

	func _init(folder):
		_path = folder + "/.playbench-content.json"
		poll()

	# Takes a new version if there is one, and says whether there was. Call it once a frame.
	func poll():
		var now = Godot.msec()
		var modified = Godot.modified_time(_path)
		if modified != _modified:
			_modified = modified
			_settles_at = now + TIME_RESOLUTION_MSEC
		if _settles_at == null and error == "":
			return false
		if _settles_at != null and now > _settles_at:
			_settles_at = null
		var text = Godot.read(_path)
		var is_new = text != _text
		if is_new:
			var latest = _parse(text)
			if latest == null:
				error = _path + " is missing, or is not as Playbench writes it"
				return false
			content = latest
			_text = text
		error = ""
		return is_new

	func _parse(text):
		var whole = Godot.from_json(text)
		if not whole is Dictionary or not whole.has_all(["collections", "ids"]):
			return null
		var collections = {}
		for name in whole["collections"]:
			var rows = whole["collections"][name]
			collections[name] = {}
			for index in rows.size():
				collections[name][whole["ids"][name][index]] = rows[index]
		return collections


# All that differs between Godot 3 and Godot 4.
class Godot:
	static func msec():
		return Time.get_ticks_msec()

	static func status(peer):
		peer.poll()
		return peer.get_status()

	static func modified_time(path):
		return FileAccess.get_modified_time(path) if FileAccess.file_exists(path) else 0

	static func read(path):
		var file = FileAccess.open(path, FileAccess.READ)
		return "" if file == null else file.get_as_text()

	static func from_json(text):
		var json = JSON.new()
		return json.data if json.parse(text) == OK else null

	static func to_utf8(text):
		return text.to_utf8_buffer()

	static func bytes_from(bytes, start):
		return bytes.slice(start)

	static func joined(parts):
		return ",".join(PackedStringArray(parts))

	static func is_text(value):
		return value is String or value is StringName
