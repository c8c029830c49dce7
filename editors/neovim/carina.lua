-- Neovim 0.11 or newer. Copy to ~/.config/nvim/plugin/carina.lua.
vim.filetype.add({ extension = { crn = 'carina' } })

vim.lsp.config('carina', {
  cmd = { 'carina-ls' },
  filetypes = { 'carina' },
  root_markers = { 'carina-ls.toml', '.git' },
  settings = { carina = { hints = { unchecked = true } } },
  on_attach = function(client, buffer)
    vim.bo[buffer].commentstring = '# %s'
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
    if vim.lsp.codelens.enable then -- Neovim 0.12
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end,
})
vim.lsp.enable('carina')
