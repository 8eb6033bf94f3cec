function __see(variable, site, turn, value)
  % Log a watched variable if it has changed, and set how long the run may now go on.
  global __turns __most __watched __draws __run
  if ~isnumeric(value) || numel(value) > __run.plan.longest
    __watched(variable) = ~__run.plan.survey;
    value = [];
  end
  value = double(real(value(:)));
  last = __run.last{variable};
  if numel(last) == numel(value) && all(last == value)
    return;
  end
  __run.last{variable} = value;
  __run.log{end + 1} = [sprintf('%.17g ', site, turn, value), ';'];
  plan = __run.plan;
  if plan.survey
    __watched(variable) = ++__run.changes(variable) < plan.steps;
    return;
  end
  if any(variable == plan.beside)
    return;
  elseif all(site ~= plan.starts)
    __run.updated = true;
  elseif __run.updated
    __watched(:) = __most = 0;
    return;
  end
  __run.moves += turn ~= __run.moved;
  __run.moved = turn;
  __draws = 0;
  weights = vertcat(__run.last{plan.walk});
  if __run.moves > plan.steps
    __most = 0;
  elseif numel(weights) == columns(plan.signed) && all(plan.signed * weights > 0)
    __most = min(__turns + plan.idle_right, plan.turns);
  else
    __most = min(__turns + plan.idle_wrong, plan.turns);
  end
end
