-- Drives the language server with Neovim's own client, set up as the manual says.
-- In the repository's root, with `playbench` on the PATH: nvim --clean --headless -l editors/neovim/test.lua

local manual = table.concat(vim.fn.readfile("docs/text-editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()
vim.cmd("filetype on")

local function wait_for(what, holds)
  assert(vim.wait(30000, holds, 10), "there is no " .. what)
end

local function run(...)
  local result = vim.system({ ... }):wait()
  assert(result.code == 0, result.stdout .. result.stderr)
  return vim.trim(result.stdout)
end

local function copy_of(folder)
  local copy = vim.fn.tempname() .. " 가"
  run("cp", "-r", folder, copy)
  return copy
end

local function open(file)
  vim.cmd.edit(vim.fn.fnameescape(file))
  wait_for("client", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

-- Puts the cursor on the first `text`, or so many bytes into it.
local function go_to(text, bytes)
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local column = line:find(text, 1, true)
    if column then
      vim.api.nvim_win_set_cursor(0, { row, column - 1 + (bytes or 0) })
      return row - 1, column - 1
    end
  end
  error("the buffer has no " .. text)
end

local function replace(old, new)
  local row, column = go_to(old)
  vim.api.nvim_buf_set_text(0, row, column, row, column + #old, { new })
end

local function ask(client, method, extra)
  local params = vim.tbl_extend("error", vim.lsp.util.make_position_params(0, client.offset_encoding), extra or {})
  local reply = assert(client:request_sync(method, params, 30000, 0))
  assert(reply.result, vim.inspect(reply.err))
  return reply.result
end

local function rename(client, id)
  vim.lsp.util.apply_workspace_edit(ask(client, "textDocument/rename", { newName = id }), client.offset_encoding)
  vim.cmd("silent wall")
end

-- Misspells the reference to `id` in `file`, after Korean text and emoji, then completes it, follows it and renames its record.
local function mend_and_rename(project, file, id, defining_file, encoding)
  local client = open(project .. "/" .. file)
  assert(client.offset_encoding == encoding)
  local typo = '"' .. id:sub(1, 2) .. 'zz"'
  replace('["' .. id .. '"', "[/* 책상 🐱👩‍🚀 */ " .. typo)
  wait_for("diagnostic", function()
    return #vim.diagnostic.get(0) == 1
  end)
  local diagnostic, row, column = vim.diagnostic.get(0)[1], go_to(typo, 3)
  assert(diagnostic.code == "unknown-reference", diagnostic.message)
  assert(vim.deep_equal({ diagnostic.lnum, diagnostic.col, diagnostic.end_col }, { row, column, column + #typo }))

  local item = vim.iter(ask(client, "textDocument/completion").items):find(function(own)
    return own.label == id
  end)
  vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), encoding)
  wait_for("end to the diagnostic", function()
    return #vim.diagnostic.get(0) == 0
  end)

  go_to('*/ "' .. id .. '"', 5)
  local place = vim.lsp.util.locations_to_items({ ask(client, "textDocument/definition") }, encoding)[1]
  assert(place.filename == project .. "/" .. defining_file, place.filename)
  assert(vim.startswith(place.text:sub(place.col), '"' .. id .. '"'), place.text)

  rename(client, "새것")
  go_to('[/* 책상 🐱👩‍🚀 */ "새것"')
  run("playbench", "-C", project, "check")
  return client
end

-- Neovim offers UTF-8 first, and most other clients have only UTF-16.
for _, encoding in ipairs({ "utf-8", "utf-16" }) do
  vim.lsp.config("playbench", { capabilities = { general = { positionEncodings = { encoding } } } })

  local sample = copy_of("content")
  mend_and_rename(sample, "sokoban/furniture.ron", "desk", "sokoban/furniture.ron", encoding)
  assert(run("playbench", "-C", sample, "refs", "furniture/새것"):find("quests.ron"))

  local game = copy_of("tests/fixtures/your-game") .. "/assets"
  run("playbench", "init", game)
  local client = mend_and_rename(game, "monsters/rat.ron", "cheese", "items.ron", encoding)
  -- This record is named by its file, which moves.
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  rename(client, "mouse")
  assert(run("playbench", "-C", game, "get", "monsters/mouse.hp") == "5")
  assert(not vim.uv.fs_stat(game .. "/monsters/rat.ron"))
  run("playbench", "-C", game, "check")
  print("Passed in " .. encoding .. "\n")
end
