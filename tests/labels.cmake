# Read by ctest. Labels each test by what it needs, and says what may run beside it. docs/testing.md has the labels.
# A test that matches no pattern here is labelled "quick", and can use neither MPI nor a display.

set(window_tests Exploring Running Workspaces Jobs SaveDialogs TextbookMenu AbWindow LearnPage SchedulePageTest
                 ClusterWindow Opening SiteJobs TuneWindow RecordingPage
                 Layout UnsavedChanges Following Filtering HostLists Manual FigureWindow)
set(cluster_tests Ssh Slurm Tasks Links ClosedForms LostLink PairedOnACluster TuneOnACluster
                  "ClusterWindow.(OneClick|Asks|AJob)")
set(mpi_tests Engine CommonClock CommonClockTiming Standalone "Mpptest.(Writes|Gnuplot)" Io Redistribute Ctf Provoked Pairs.Maps EndlessRun FullDisk
              TwoInstances Locale PairedLaunches RunCommand AbCommand Runner RunController SurveyCommand
              WithoutGui.Measures SiteFlags AcceptCommand SiteJobs.Accept
              Output.ThatCannotBeWritten "ScheduleCommand.(Replays|SaysWhat|AReplay|ALongJob|AMeasured)"
              Running Workspaces.Everything "Jobs.(Accept|Survey)" AbWindow LearnPage.ALessonRunsLive
              SchedulePageTest.Measures ClusterWindow.TheHeatMapFills WrittenRules TuneCommand TuneTiming TuneWindow
              RecordCommand RecordTiming RecordingPage.Records ${cluster_tests})
# These check measured times, or need the cores to themselves for another reason.
set(timing_tests "Links.(ThePeak|PairsNames|ARecording)" "PairedOnACluster.(TwoNodes|OneSlurmJob)" Engine.FindsOpenMpis
                 "PairedLaunches.(TheGate|OneLaunchSleeps|ASweepMeasures|AThread|TheDeadline)" Provoked.ADefaultLaunch
                 AbCommand.AFixedNumber AbWindow Running.PointsAndTheFit Jobs.Accept AcceptCommand.Tcp
                 SiteJobs.Accept CommonClockTiming ClosedForms Engine.InitTimes TuneTiming TuneOnACluster
                 TuneWindow.TheMap RecordTiming)
# These keep whole cores busy for a long time.
set(heavy_tests Ssh.BuildsTheEngine Engine.SendsAMessageOfThree ErrorRates Changes.AStep
                RecordCommand.AgreesWithOpenMpis)
# These must start measuring within a few seconds, so they never run beside a heavy test.
set(deadline_tests Slurm.ANodeThatDies EndlessRun.TheDeadline ScheduleCommand.AReplayThatIsCutOff)
# These take long whatever the machine's speed, mostly waiting for a timeout. They start first.
set(waiting_tests Ssh.DroppingTheLink LostLink RunCommand.ALauncherThatOutstays Jobs.Survey EndlessRun.OneThatStalls)

# A pattern is a suite, or a suite and the start of a test's name.
foreach(label window cluster mpi timing heavy deadline waiting)
    list(TRANSFORM ${label}_tests APPEND "[./]" REGEX "^[A-Za-z]+$")
    list(JOIN ${label}_tests "|" pattern)
    set(${label}_pattern "^(${pattern})")
endforeach()

set(display 0)
foreach(test IN LISTS tests)
    set(labels)
    foreach(label window cluster mpi timing heavy deadline waiting)
        set(is_${label} FALSE)
        if(test MATCHES "${${label}_pattern}")
            set(is_${label} TRUE)
            list(APPEND labels ${label})
        endif()
    endforeach()
    if(NOT labels)
        set(labels quick)
    endif()

    set(environment RC_PARAMS=seed=1)
    if(NOT is_mpi)
        list(APPEND environment OMPI_MCA_pml=add-this-test-to-labels.cmake)
    elseif(NOT is_timing)
        # Ranks share the cores with other tests. Naming the pml saves a search for hardware at every launch.
        list(APPEND environment OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1)
    endif()
    # The cluster's tests have networks of their own. All others keep MPI's TCP on loopback.
    if(NOT is_cluster)
        list(APPEND environment OMPI_MCA_btl_tcp_if_include=lo)
    endif()

    set(locks)
    if(is_heavy OR is_deadline)
        list(APPEND locks whole_cores)
    endif()
    if(is_window)
        # Windows on one display would take the focus and the clipboard from each other.
        math(EXPR display "(${display} + 1) % ${display_count}")
        list(APPEND locks display${display})
        list(APPEND environment MPILENS_TEST_DISPLAY=${display_folder}/${display})
        set_tests_properties("${test}" PROPERTIES FIXTURES_REQUIRED displays)
    else()
        list(APPEND environment MPILENS_TEST_DISPLAY=none)
    endif()

    # ./dev test gives ctest four job slots for each core.
    if(is_waiting)
        set_tests_properties("${test}" PROPERTIES PROCESSORS 1 COST 2000 TIMEOUT 450)
    elseif(is_heavy)
        set_tests_properties("${test}" PROPERTIES PROCESSORS 4 COST 1000 TIMEOUT 900)
    else()
        set_tests_properties("${test}" PROPERTIES PROCESSORS 2 TIMEOUT 450)
    endif()
    set_tests_properties("${test}" PROPERTIES LABELS "${labels}" ENVIRONMENT "${environment}" RESOURCE_LOCK "${locks}"
                                              RUN_SERIAL ${is_timing})
endforeach()
