# A turn-based game: fill, empty and pour jugs until one holds the amount that is wanted.
extends SceneTree


func _initialize():
	var is_godot_3 = Engine.get_version_info()["major"] == 3
	var playbench = load("res://playbench_godot3.gd" if is_godot_3 else "res://playbench.gd").new()
	playbench.serve_turns(self, "puzzles")
	quit()


func start(_content, puzzle, _run_seed):
	var litres = []
	for _size in puzzle["jugs"]:
		litres.append(0)
	return _turn(puzzle, {"puzzle": puzzle["id"], "litres": litres, "moves": 0})


func act(content, state, action):
	var puzzle = content["puzzles"][state["puzzle"]]
	var litres = state["litres"]
	var words = action.split(" ")
	var jug = int(words[1])
	match words[0]:
		"fill":
			litres[jug] = int(puzzle["jugs"][jug])
		"empty":
			litres[jug] = 0
		"pour":
			var other = int(words[3])
			var amount = int(min(litres[jug], puzzle["jugs"][other] - litres[other]))
			litres[jug] -= amount
			litres[other] += amount
	state["moves"] += 1
	return _turn(puzzle, state)


func _turn(puzzle, state):
	var litres = state["litres"]
	var actions = []
	var view = []
	for jug in litres.size():
		view.append("Jug %d holds %d of %d" % [jug, litres[jug], puzzle["jugs"][jug]])
		if litres[jug] < puzzle["jugs"][jug]:
			actions.append("fill %d" % jug)
		if litres[jug] > 0:
			actions.append("empty %d" % jug)
			for other in litres.size():
				if other != jug and litres[other] < puzzle["jugs"][other]:
					actions.append("pour %d into %d" % [jug, other])
	var moves_left = puzzle["moves"] - state["moves"]
	view.append("Measure %d in %d moves" % [puzzle["wanted"], moves_left])
	var result = null
	if litres.has(int(puzzle["wanted"])):
		result = "won"
	elif moves_left <= 0:
		result = "lost"
	return {"state": state, "actions": [] if result else actions, "result": result, "view": view}
