function answer = input(prompt, varargin)
  % Press Enter as many times as the budget allows, then q. A number that it asks for is 1, or 50 for a count.
  global __run
  if nargin < 2
    answer = merge(isempty(regexpi(prompt, 'epoch|iter|pass|updates', 'once')), 1, 50);
  elseif ~isempty(regexpi(prompt, 'y(es)?/no?', 'once'))
    answer = 'y';
  else
    answer = merge(++__run.prompts > __run.plan.enters, 'q', '');
  end
end
