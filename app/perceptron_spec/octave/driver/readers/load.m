function table = load(varargin)
  % With no output, a text file becomes a variable of the file's name.
  name = varargin{find(~strncmp(varargin, '-', 1), 1)};
  [~, stem, suffix] = fileparts(name);
  if any(strcmpi(suffix, {'', '.mat'})) && ~any(strcmpi(varargin, '-ascii'))
    error('what %s holds is not known, and only a text file can be stood in for', name);
  elseif nargout
    table = __table(name);
  else
    assignin('caller', regexprep(stem, {'^([^A-Za-z])', '\W'}, {'X$1', '_'}), __table(name));
  end
end
