-- The sound of a flight. It only watches: each noise
-- answers a change in the plane or the flight. The effects
-- and songs themselves are in sound/.

local course = require "course"
local flight = require "flight"
local island = require "island"
local plane = require "plane"
local weather = require "weather"

local noises = {}

-- Each ring is a step up the scale of the song, in
-- semitones.
local RING_STEPS =
  { -12, -10, -8, -7, -5, -3, -1, 0, 2, 4, 5, 7 }

local was_state, was_lifted

local function announce(state)
  if state == "flying" then
    music(island.land.song)
    sfx("wind")
  elseif state == "ready" then
    music(-1, { fade = 0.5 })
  elseif state == "won" then
    sfx_stop("wind", 1)
    music("landed")
  else
    sfx_stop()
    music(-1, { fade = 0.2 })
    sfx(flight.splashed and "splash" or "crash")
  end
end

-- Once a frame, after the flight has moved on.
function noises.update()
  if flight.state ~= was_state then
    announce(flight.state)
  end
  if flight.prize and flight.prize.age == 1 then
    local step = RING_STEPS[
      max(
        #RING_STEPS - #course.rings + flight.rings_taken, 1
      )
    ]
    sfx(
      flight.prize.bullseye and "bullseye" or "ring",
      { transpose = step }
    )
  end
  if flight.state == "flying" then
    if plane.beat == 0 then
      sfx("flap", { pan = plane.bank * 0.5 })
    end
    if plane.lifted and not was_lifted then sfx("lift") end
    if plane.stall == plane.STALL_FRAMES then
      sfx("stall")
    end
    if plane.ice > 0.3 and plane.stall == 0
      and frame() % 8 == 0
    then
      sfx("ice", { volume = plane.ice })
    end
    sfx_set("wind", {
      volume = (plane.speed * 10) ^ 2 + course.gust * 50,
      transpose = plane.speed * 100,
    })
  end
  if weather.since_lightning() == 12 then
    sfx("thunder")
  end
  was_state, was_lifted = flight.state, plane.lifted
end

return noises
