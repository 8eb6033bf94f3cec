function table = __table(name)
  % What stands in for a file. Files are numbered as they are first opened, and the last table serves the rest.
  global __run __tables
  if ~any(strcmp(name, __run.files))
    __run.files{end + 1} = name;
  end
  table = __tables{min(find(strcmp(name, __run.files)), end)};
end
