function varargout = textread(name, format = '', varargin)
  % With no format it gives the table. Each conversion takes every so-manyth number, and a * drops them.
  varargout = {__table(name)};
  conversions = regexp(format, '%\*?', 'match');
  if ~isempty(conversions)
    varargout = num2cell(reshape(varargout{1}', numel(conversions), [])', 1)(strcmp(conversions, '%'));
  end
end
