function [file, message] = fopen(name, mode = 'r', varargin)
  % A file to read is its table as text, with a tab before the last column unless commas part them.
  global __commas
  message = '';
  file = builtin('fopen', scratch = tempname('.'), 'w+');
  unlink(scratch);
  if mode(1) == 'r'
    table = __table(name);
    gaps = [repmat({merge(__commas, ',', ' ')}, 1, columns(table) - 2), {merge(__commas, ',', "\t"), "\n"}];
    fprintf(file, sprintf('%%.17g%s', gaps{end - columns(table) + 1:end}), table');
    frewind(file);
  end
end
