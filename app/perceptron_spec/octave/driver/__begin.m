function __begin(plan)
  % Get ready for one run. The fields of `plan` are those of Plan in session.py.
  global __most __turned __watched __run
  __run.plan = plan;
  __run.last = cell(1, plan.variables);
  __run.changes = zeros(1, plan.variables);
  __turned = zeros(1, plan.loops);
  __watched = repmat(plan.survey, 1, plan.variables);
  __watched(plan.walk) = true;
  __most = plan.idle_wrong;
  rand('state', plan.seed);
  randn('state', plan.seed);
end
