function __serve()
  % Each request is nine digits of length, then code. Each reply is one line of fields, parted by tabs.
  global __turns __most __turned __watched __draws __run
  warning('off', 'all');
  crash_dumps_octave_core(false);
  % fgetl would wait for the character after the line's end.
  while numel(digits = fread(stdin, [1 9], 'char=>char')) == 9
    code = fread(stdin, [1 str2double(digits) + 1], 'char=>char');
    __turns = __draws = 0;
    __run = struct('cut', false, 'prompts', 0, 'moves', 0, 'moved', 0, 'log', {{}}, 'files', {{}});
    [result, problem] = attempt(code);
    counts = sprintf('%d ', __run.cut, __turns, __run.moved, __run.moves, __draws, __run.prompts, __turned);
    files = strjoin([{''}, cellfun(@printable, __run.files, 'UniformOutput', false)], "\t");
    printf("%s\t%s\t%s\t%s%s\n", counts, [__run.log{:}], outputs(result, ''), problem, files);
    fflush(stdout);
  end
end

function [result, problem] = attempt(__code)
  result = {};
  problem = "\t\t";
  try
    evalc(__code);  % what it prints must not reach the replies
  catch failure
    result = {};
    frames = failure.stack(~cellfun('isempty', strfind({failure.stack.file}, '__main.m')));
    problem = sprintf("%s\t%s\t%s", sprintf('%d ', frames.line), failure.identifier, printable(failure.message));
  end
end

function text = printable(text)
  text(text < 32 | text > 126) = ' ';
end

function text = outputs(result, text)
  % "place.field numbers;" for each short vector.
  for place = 1:numel(result)
    value = result{place};
    if isstruct(value) && isscalar(value)
      for [part, field] = value
        text = [text, vector(sprintf('%d.%s', place, field), part)];
      end
    else
      text = [text, vector(sprintf('%d.', place), value)];
    end
  end
end

function text = vector(name, value)
  text = '';
  if (isnumeric(value) || islogical(value)) && isvector(value) && numel(value) <= 1001
    text = [name, sprintf(' %.17g', real(value)), ';'];
  end
end
