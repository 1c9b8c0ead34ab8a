# The game that test_clients.py plays through the client for Godot 3.
extends SceneTree

const BIG = 9223372036854775807

var _live


func _initialize():
	var playbench = load("res://playbench_godot3.gd")
	_live = playbench.LiveContent.new(OS.get_environment("PROBE_EXPORT"))
	if OS.get_environment("PROBE_KIND") == "turns":
		playbench.new().serve_turns(self, "named")
	else:
		playbench.new().serve(self, {"named": {"value": "mean"}, "numbered": {"value": "rate"}})
	quit()


func run(_content, record, run_seed):
	print('{"printed": "한"}')
	return {"value": record["value"], "seed": run_seed}


func start(_content, _record, run_seed):
	var state = {"seed": run_seed, "big": BIG, "third": 1.0 / 3, "place": Vector2(1, 2)}
	return {"state": state, "actions": ["go"], "result": null}


func act(content, state, action):
	var seen = action
	match action:
		"fail":
			seen = state["missing"]
		"infinity":
			seen = INF
		"state":
			var is_exact = state["third"] == 1.0 / 3 and state["place"] == Vector2(1, 2)
			seen = [state["seed"], state["big"] is int and state["big"] == BIG, is_exact]
		"poll":
			seen = [_live.poll(), _live.error != "", _live.content["named"]["plain"]["value"]]
		"content":
			seen = {}
			for name in content:
				seen[name] = content[name].keys()
	return {"state": state, "actions": [], "seen": seen}
