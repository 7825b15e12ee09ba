--- A function that calls `action` shortly afterwards, once for a whole burst of calls.
return function(action)
  local is_due = false
  return function()
    if not is_due then
      is_due = true
      vim.defer_fn(function()
        is_due = false
        action()
      end, 50)
    end
  end
end
