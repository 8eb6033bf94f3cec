function __begin(plan)
  % Get ready for one run. The fields of `plan` are those of Plan in session.py.
  global __most __turned __watched __skipped __run
  __run.plan = plan;
  __run.last = cell(1, plan.variables);
  __run.changes = zeros(1, plan.variables);
  __turned = __skipped = zeros(1, plan.loops);
  __watched = repmat(plan.survey, 1, plan.variables);
  __watched([plan.walk, plan.beside]) = true;
  __run.updated = false;
  __most = plan.idle_wrong;
  fclose('all');
  rand('state', plan.seed);
  randn('state', plan.seed);
end
