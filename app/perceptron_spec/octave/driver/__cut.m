function __cut()
  % A `try` may catch this, but then the next turn of any loop throws it again.
  global __run
  __run.cut = true;
  error('perceptron:cut', 'cut short');
end
