// What TRL's and verl's settings are called here. docs/moving.md has the differences in meaning.

const THEIRS: Record<string, string> = {
  'run.groupSize': 'num_generations rollout.n',
  'run.prompts':
    'per_device_train_batch_size gradient_accumulation_steps generation_batch_size train_batch_size batch_size',
  'run.steps': 'max_steps total_training_steps',
  'run.epochs': 'epochs num_train_epochs num_epochs total_epochs',
  'run.maxTokens': 'max_completion_length max_response_length max_new_tokens max_tokens',
  'run.temperature': 'rollout.temperature',
  'run.out': 'output_dir default_local_dir',
  'run.resume': 'resume_from_checkpoint resume_mode',
  'model.name': 'model_name model_name_or_path model.path',
  'data.path': 'dataset_name train_dataset train_files',
  'data.test': 'eval_dataset val_files',
  'data.prompt': 'prompt_key',
  'data.domain': 'reward_fn_key',
  'data.maxPromptTokens': 'max_prompt_length',
  'data.longPrompts': 'filter_overlong_prompts',
  'data.shuffle': 'shuffle_dataset',
  'environment.variables': 'chat_template_kwargs apply_chat_template_kwargs',
  'environment.maxTurns': 'max_tool_calling_iterations',
  'reward.parts': 'reward_funcs reward_weights multi_objective_aggregation',
  'advantage.method': 'scale_rewards adv_estimator norm_adv_by_std_in_grpo',
  'advantage.gamma': 'algorithm.gamma',
  'advantage.lambda': 'lam',
  'advantage.criticRate': 'critic.optim.lr',
  'advantage.valueClip': 'cliprange_value',
  'loss.method': 'loss_type importance_sampling_level loss_agg_mode loss_mode',
  'loss.kl': 'beta kl_loss_coef use_kl_loss',
  'loss.clipLow': 'epsilon clip_ratio clip_ratio_low cliprange',
  'loss.clipHigh': 'epsilon_high clip_ratio_high',
  'loss.dualClip': 'delta clip_ratio_c',
  'loss.entropy': 'entropy_coef entropy_coeff',
  'loss.klCorrection': 'use_bias_correction_kl',
  'loss.resetReferenceEvery': 'sync_ref_model ref_model_sync_steps',
  'loss.importanceCap':
    'vllm_importance_sampling_mode vllm_importance_sampling_clip_max rollout_is rollout_is_threshold',
  'klPenalty.weight': 'kl_coef use_kl_in_reward',
  'klPenalty.target': 'target_kl',
  'klPenalty.horizon': 'kl_ctrl.horizon',
  'buffer.epochs': 'num_iterations ppo_epochs',
  'buffer.minibatches': 'steps_per_generation ppo_mini_batch_size',
  'overlong.filter': 'mask_truncated_completions',
  'dynamicSampling.maxRounds': 'filter_groups filter_groups.enable max_num_gen_batches',
  'optimizer.learningRate': 'learning_rate lr',
  'optimizer.schedule': 'lr_scheduler_type',
  'optimizer.warmup': 'warmup_steps warmup_ratio lr_warmup_steps',
  'optimizer.floor': 'min_lr_ratio',
  'optimizer.beta1': 'adam_beta1',
  'optimizer.beta2': 'adam_beta2',
  'optimizer.epsilon': 'adam_epsilon',
  'optimizer.weightDecay': 'weight_decay',
  'optimizer.maxGradNorm': 'max_grad_norm grad_clip',
  'engine.rank': 'r lora lora_r lora_rank peft_config',
  'engine.alpha': 'lora.alpha lora_alpha',
  'engine.targets': 'target_modules lora_target_modules',
  'engine.adapter': 'lora_adapter_path',
  'engine.dtype': 'bf16 fp16 torch_dtype',
  'engine.recompute': 'gradient_checkpointing enable_gradient_checkpointing',
  'engine.memory': 'ppo_micro_batch_size_per_gpu ppo_max_token_len_per_gpu',
  'engine.parallel': 'actor.strategy',
  'engine.processes': 'n_gpus_per_node',
  'engine.listen': 'nnodes',
  'sampler-vllm.servers': 'use_vllm vllm_server_base_url rollout.name',
  'eval.every': 'eval_steps test_freq',
  'eval.before': 'eval_on_start val_before_train',
  'eval.samples': 'num_generations_eval val_kwargs.n',
  'checkpoint.every': 'save_steps save_freq',
  'checkpoint.keep': 'save_total_limit max_actor_ckpt_to_keep',
  'trackers.wandb': 'report_to trainer.logger',
  'store.rollouts': 'log_completions rollout_data_dir',
}

const fold = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

const OURS = new Map(Object.entries(THEIRS).flatMap(([ours, all]) => all.split(' ').map((name) => [fold(name), ours])))

/** Our `ID.OPTION` for a name of theirs, by the longest end of its dotted path that is known. */
export function equivalentOf(path: string): string | undefined {
  const names = fold(path).split('.')
  return names.map((_, at) => OURS.get(names.slice(at).join('.'))).find(Boolean)
}

/** A sentence for a message, or nothing. The first of `paths` that is known counts. */
export function translate(...paths: string[]): string {
  const path = paths.find(equivalentOf)
  return path === undefined ? '' : ` What TRL or verl calls "${path}" is ${equivalentOf(path)} here.`
}
