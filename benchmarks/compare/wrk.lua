-- Arguments: the status and the text that a real reply has, its least size, and for a form,
-- its body, in which each request gets a number of its own.
local threads = {}
local sent = 0
real, unreal = 0, 0

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  status, text, size, form = tonumber(args[1]), args[2], tonumber(args[3]), args[4]
  local page = wrk.format()
  request = function()
    if not form then return page end
    sent = sent + 1
    return wrk.format("POST", nil, nil, (form:gsub("NUMBER", sent)))
  end
end

function response(got, headers, body)
  local shown = form and (headers["Location"] or "") or body
  if got == status and #body >= size and shown:find(text, 1, true) then
    real = real + 1
  else
    unreal = unreal + 1
  end
end

function done(summary)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  print(threads[1]:get("real"), threads[1]:get("unreal") + lost, summary.duration)
end
