-- Runs in a copy of examples/live/shop, after editors/neovim/carina.lua.
local function await(what, holds)
  assert(vim.wait(180000, holds, 50), 'never saw ' .. what)
  io.stdout:write('ok: Neovim shows ', what, '\n')
end

local function find(text)
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local column = line:find(text, 1, true)
    if column then
      return row - 1, column - 1
    end
  end
  error(text .. ' is not in the buffer')
end

local function replace(old, new)
  local row, column = find(old)
  vim.api.nvim_buf_set_text(0, row, column, row, column + #old, { new })
end

local function lens(title)
  return vim.iter(vim.lsp.codelens.get({ bufnr = 0 })):find(function(found)
    return found.lens.command.title == title
  end)
end

vim.cmd.edit('main.crn')
await('an attached server', function()
  return #vim.lsp.get_clients({ bufnr = 0, name = 'carina' }) == 1
end)
local client = vim.lsp.get_clients({ bufnr = 0 })[1]

await('a `?` hint', function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
    return hint.inlay_hint.label == '?'
  end)
end)

replace("'0.0.0.0/0'", "/* 日本 */ '0.0.0.0/99'")
await('a nested mismatch at its value', function()
  local found, row, column = vim.diagnostic.get(0)[1], find("'0.0.0.0/99'")
  return found ~= nil and found.code == 'constraint-violation' and found.lnum == row and found.col == column
end)
replace('/99', '/0')
await('no finding once it is mended', function()
  return #vim.diagnostic.get(0) == 0
end)

local row, column = find('office.addresses')
vim.api.nvim_win_set_cursor(0, { row + 1, column + #'office.a' })
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync('textDocument/hover', position, 180000, 0).result
assert(hover.contents.value:find('Ipv4Cidr'), hover.contents.value)

replace('10.0.0.0/16', '10.0.0.0/18')
local replacement = 'replace: cidr_block is create-only; 2 dependents follow'
await('the lens of a replacement', function()
  return lens(replacement) ~= nil
end)
client:exec_cmd(lens(replacement).lens.command)
await('the plan as a document', function()
  return vim.api.nvim_buf_get_name(0):match('plan%-shop') ~= nil
end)
find('3 to replace')
client:stop()
await('that the server has ended', function()
  return #vim.lsp.get_clients() == 0
end)
