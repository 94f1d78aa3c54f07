nqueens_layer(schedule
  SOURCES dispatcher.cpp forecast.cpp progress.cpp scheduler.cpp work_queue.cpp
  USES nqueens_board)
nqueens_optimise_lightly(nqueens_schedule)
